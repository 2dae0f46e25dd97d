//! The release archive and the wheel, for the machine that this runs on.

mod completions;
mod notices;
mod wheel;
mod workspace;

use std::env::consts::{ARCH, OS};
use std::error::Error;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use workspace::Workspace;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The oldest macOS that the binaries are built for.
const MACOS: &str = "11.0";

/// Where in an installation prefix the licences go.
const LICENCES: &str = "share/doc/ios-agent";

#[derive(clap::Args)]
pub struct Dist {
    /// Pack the ios-agent and ios-mcp in this folder, in place of building them
    #[arg(long, value_name = "DIR")]
    binaries: Option<PathBuf>,
    /// Where the archive and the wheel go
    #[arg(long, value_name = "DIR", default_value = ".artifacts/dist")]
    out: PathBuf,
}

impl Dist {
    pub fn run(self) -> Result {
        let workspace = Workspace::read()?;
        let binaries = self.binaries.map_or_else(|| workspace.build_release(), Ok)?;
        let (out, scratch) = (folder(path::absolute(self.out)?)?, tempfile::tempdir()?);
        let name = format!("ios-agent-{VERSION}-{OS}-{ARCH}");
        let prefix = scratch.path().join(&name);

        install("ios-agent", ios_tui::command(), &binaries, &prefix)?;
        install("ios-mcp", ios_mcp::cli::command(), &binaries, &prefix)?;
        let licences = folder(prefix.join(LICENCES))?;
        fs::copy(workspace.root().join("LICENSE"), licences.join("LICENSE"))?;
        fs::write(licences.join("THIRD-PARTY-NOTICES"), notices::gather(&workspace.linked_crates()?)?)?;

        let archive = out.join(format!("{name}.tar.gz"));
        let mut tar = Command::new("tar");
        // Without the variable, macOS adds a `._` file for each file's attributes.
        tar.env("COPYFILE_DISABLE", "1").current_dir(&scratch).args(["--owner=0", "--group=0", "-czf"]);
        output(tar.arg(&archive).arg(&name))?;
        println!("{}", archive.display());
        println!("{}", wheel::pack(&prefix, &out)?.display());
        Ok(())
    }
}

/// Puts one program in the prefix, with its completions and man pages.
fn install(name: &'static str, command: clap::Command, binaries: &Path, prefix: &Path) -> Result {
    let binary = binaries.join(name);
    let built = output(Command::new(&binary).arg("--version"))?;
    if built != command.render_version() {
        return Err(format!("{} is {}, not {name} {VERSION}", binary.display(), built.trim()).into());
    }
    fs::copy(binary, folder(prefix.join("bin"))?.join(name))?;
    completions::write(name, &command, prefix)?;
    Ok(clap_mangen::generate_to(command, folder(prefix.join("share/man/man1"))?)?)
}

/// Creates the folder, and gives its path back.
fn folder(path: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&path).map_err(|error| format!("cannot create {}: {error}", path.display()))?;
    Ok(path)
}

/// What a command that must succeed printed.
fn output(command: &mut Command) -> Result<String> {
    let result = command.stderr(Stdio::inherit()).output();
    let program = command.get_program().display();
    let output = result.map_err(|error| format!("cannot run {program}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{program} failed with {}", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
