//! Chores for this repository.

mod dist;
mod paint;
mod scenes;
mod stage;

use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use clap::Parser;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the release archive and the wheel for this machine
    Dist(dist::Dist),
    /// Draw each state of the terminal app as a PNG, with no device or model
    TuiScreenshot {
        /// Only the states with these names
        names: Vec<String>,
        /// Where the pictures go
        #[arg(long, value_name = "DIR", default_value = ".artifacts/tui")]
        out: PathBuf,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    match Task::parse() {
        Task::Dist(dist) => dist.run(),
        Task::TuiScreenshot { names, out } => screenshots(&names, &out),
    }
}

fn screenshots(names: &[String], out: &Path) -> Result<(), Box<dyn Error>> {
    let known = scenes::ALL.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("there is no state {name}; choose from {}", known.join(", ")).into());
    }
    // The pictures must not depend on this shell's NO_COLOR.
    ratatui::crossterm::style::force_color_output(true);
    fs::create_dir_all(out)?;
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);
    for (name, scene) in scenes::ALL.into_iter().filter(|(name, _)| is_wanted(name)) {
        screenshot(scene(), &out.join(format!("{name}.png")))?;
    }
    Ok(())
}

fn screenshot(mut stage: stage::Stage, file: &Path) -> Result<(), Box<dyn Error>> {
    let picture = stage.picture()?;
    let image = paint::paint(&stage.show(picture.as_ref())?, stage.theme)?;
    let output = BufWriter::new(File::create(file)?);
    image.write_with_encoder(PngEncoder::new_with_quality(
        output,
        CompressionType::Best,
        FilterType::NoFilter,
    ))?;
    println!("{}", file.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::scenes;

    #[test]
    fn every_state_looks_as_it_did() {
        for (name, scene) in scenes::ALL {
            let terminal = scene().show(None).unwrap();
            let rows: Vec<_> =
                terminal.screen().rows(0, u16::MAX).map(|row| row.trim_end().to_owned()).collect();
            let text = rows.join("\n").replace(env!("CARGO_PKG_VERSION"), "x.y.z");
            insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(name, text);
            });
        }
    }

    #[test]
    fn every_state_survives_any_size() {
        for (_, scene) in scenes::ALL {
            let mut stage = scene();
            for (width, height) in [(0, 0), (1, 1), (3, 40), (200, 2), (20, 6), (70, 10), (110, 5), (250, 70)]
            {
                stage = stage.resized(width, height);
                let drawn = stage.draw(None).unwrap();
                assert!(drawn.ends_with(b"\x1b[?2026l"), "an unfinished frame at {width}x{height}");
            }
        }
    }
}
