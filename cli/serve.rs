//! `passwalk serve`: the page, for this machine alone.

use std::io::{self, IsTerminal};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

use oxhttp::model::{Body, Method, Request, Response, StatusCode, header};
use passwalk_core::playground::Move;

use crate::job::Job;
use crate::report::Failure;
use crate::site::{self, Site};
use crate::{files, link};

/// A browser keeps drafts for each port, so the port is the same every time if it can be.
const USUAL_PORTS: std::ops::Range<u16> = 8080..8100;

/// What a file is given to begin with, unless `-passes` says otherwise.
const USUAL_PIPELINE: &str = "mem2reg,instcombine,simplifycfg,dce";

/// Browsers refuse addresses not much longer than this.
const LONGEST_FRAGMENT: usize = 1_000_000;

/// The path that leads to the user's file.
const OPENER: &str = "open";

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help("Files of C or LLVM IR to open; `-` is standard input")))]
pub struct Arguments {
    /// The port; by default the first that is free from 8080, and with 0 any
    #[arg(long)]
    port: Option<u16>,
    /// The folder of a built site, in place of the one that comes with the command
    #[arg(long, value_name = "DIR")]
    site: Option<PathBuf>,
    /// Only prints the address, and starts no browser
    #[arg(long)]
    no_browser: bool,
    #[command(flatten)]
    job: Job,
}

struct Content {
    site: Site,
    /// A page that goes on to the link which holds the user's files.
    opener: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Failure> {
    let site = Site::find(arguments.site.as_deref())?;
    let has_files = !arguments.job.files.is_empty();
    let opener = has_files.then(|| opener(arguments.job)).transpose()?;
    let content = Content { site, opener };

    let failure = |error| {
        Failure::input(format!(
            "cannot serve: {error}; --port chooses another port"
        ))
    };
    let address = free_address(arguments.port).map_err(failure)?;
    let server = oxhttp::Server::new(move |request| content.answer(request));
    let server = server.bind(address).spawn().map_err(failure)?;

    let url = format!("http://{address}/{}", if has_files { OPENER } else { "" });
    files::write(None, format!("{url}\n").as_bytes())?;
    if io::stdout().is_terminal() {
        eprintln!("Passwalk is at this address until you press Ctrl+C.");
        if !arguments.no_browser {
            start_browser(&url);
        }
    }
    server.join().map_err(failure)?;
    Ok(ExitCode::SUCCESS)
}

fn opener(mut job: Job) -> Result<String, Failure> {
    job.usual_passes = USUAL_PIPELINE;
    let fragment = link::to_point(job.run()?, Move::Start).to_fragment().ok();
    let fragment = fragment.filter(|it| it.len() <= LONGEST_FRAGMENT);
    let fragment = fragment.ok_or_else(|| {
        Failure::input("this input is too large for an address; run `passwalk serve` alone, and drop the file on the page")
    })?;
    // A redirection's header could not hold as much. A fragment has nothing that needs escaping.
    Ok(format!(
        "<!doctype html><title>Passwalk</title><script>location.replace(\"./#{fragment}\")</script>\n"
    ))
}

fn free_address(port: Option<u16>) -> io::Result<SocketAddr> {
    let try_port = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr();
    match port {
        Some(port) => try_port(port),
        None => {
            let usual = USUAL_PORTS.map(try_port).find(Result::is_ok);
            usual.unwrap_or_else(|| try_port(0))
        }
    }
}

fn start_browser(url: &str) {
    let program = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let mut command = Command::new(program);
    command.arg(url).stdin(Stdio::null());
    // If there is no browser, the address has been printed.
    std::thread::spawn(move || command.output());
}

impl Content {
    fn answer(&self, request: &Request<Body>) -> Response<Body> {
        // Another site could point a name of its own at this machine, and so read the user's file.
        if !matches!(request.uri().host(), Some("127.0.0.1" | "localhost")) {
            return refusal(StatusCode::FORBIDDEN);
        }
        if request.method() != Method::GET {
            return refusal(StatusCode::METHOD_NOT_ALLOWED);
        }
        let name = match (request.uri().path().trim_start_matches('/'), &self.opener) {
            (OPENER, Some(opener)) => return reply(StatusCode::OK, "open.html", opener.clone()),
            ("" | OPENER, _) => "index.html",
            (name, _) => name,
        };
        match self.site.file(name) {
            Some(content) => reply(StatusCode::OK, name, content),
            None => refusal(StatusCode::NOT_FOUND),
        }
    }
}

fn refusal(status: StatusCode) -> Response<Body> {
    reply(status, "refusal.txt", format!("{status}\n"))
}

fn reply(status: StatusCode, name: &str, content: impl Into<Body>) -> Response<Body> {
    Response::builder()
        .status(status)
        .header(header::CONTENT_TYPE, site::media_type(name))
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        // Tomorrow this port may serve another release, or another file.
        .header(header::CACHE_CONTROL, "no-cache")
        .body(content.into())
        .expect("the headers are well formed")
}
