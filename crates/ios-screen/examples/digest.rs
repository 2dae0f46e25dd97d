//! Prints the digest of each saved page source: `cargo run -p ios-screen --example digest FILE...`

use std::error::Error;
use std::{env, fs};

use ios_screen::{Screen, Tree, View, digest};

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args().skip(1) {
        let screen = Screen::new(Tree::parse(&fs::read_to_string(&path)?)?);
        let states = [(screen.in_doubt(), " (in doubt)"), (screen.is_mid_transition(), " (sliding)")];
        println!("== {path}{}", states.map(|(holds, state)| if holds { state } else { "" }).concat());
        println!("{}", digest(&screen, &View::default(), &str::to_owned));
    }
    Ok(())
}
