use config::Dirs;
use tracing::Level;
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::fmt::writer::{MakeWriterExt, OptionalWriter};

const DAYS_KEPT: usize = 7;

/// Logs to one file a day, and warnings to the terminal too. With no usable folder there is still the terminal.
pub fn start(dirs: &Dirs) {
    let folder = dirs.logs();
    let file = config::files::create_private_dir(&folder).ok().and_then(|()| {
        let builder = Builder::new().rotation(Rotation::DAILY).max_log_files(DAYS_KEPT);
        builder.filename_prefix("tenterhook").filename_suffix("log").build(&folder).ok()
    });
    let file = file.map(|file| &*Box::leak(Box::new(file)));
    let to_file = move || OptionalWriter::from(file.map(tracing_subscriber::fmt::MakeWriter::make_writer));
    let to_terminal = std::io::stderr.with_filter(|event| *event.level() <= Level::WARN && event.target() != "panic");
    tracing_subscriber::fmt().with_max_level(Level::INFO).with_writer(to_file.and(to_terminal)).init();
    std::panic::set_hook(Box::new(|panic| tracing::error!(target: "panic", "{panic}")));
    tracing::info!("Tenterhook {} started", env!("CARGO_PKG_VERSION"));
}
