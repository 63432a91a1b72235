//! `passwalk serve`: where it finds the site, and what it answers. The site here is a made-up one.

pub mod support;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use passwalk_core::playground::{Action, Link};
use support::passwalk;

/// A folder with a site in it, and a file that must stay private.
fn folder_with_site() -> tempfile::TempDir {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    std::fs::create_dir(folder.path().join("site")).unwrap();
    for (name, content) in [
        ("site/index.html", "the page"),
        ("site/worker.js", "the worker"),
        ("site/worker_bg.wasm", "its code"),
        ("private.c", "int twice(int x) { return x * 2; }"),
    ] {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

struct Server {
    process: Child,
    /// As in `127.0.0.1:8080`.
    address: String,
    /// The rest of the address that it printed.
    path: String,
}

impl Server {
    fn start(command: &Path, folder: &Path, arguments: &[&str]) -> Self {
        let mut process = Command::new(command)
            .args(["serve", "--port=0"])
            .args(arguments)
            .current_dir(folder)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut url = String::new();
        let mut output = BufReader::new(process.stdout.take().unwrap());
        output.read_line(&mut url).unwrap();
        let url = url.trim().trim_start_matches("http://");
        let (address, path) = url.split_at(url.find('/').unwrap_or_default());
        Self {
            process,
            address: address.to_owned(),
            path: path.to_owned(),
        }
    }

    fn ask(&self, method: &str, path: &str, host: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let request =
            format!("{method} {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n");
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn get(&self, path: &str) -> String {
        self.ask("GET", path, &self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

fn command() -> PathBuf {
    env!("CARGO_BIN_EXE_passwalk").into()
}

#[test]
fn it_serves_the_site_and_nothing_else() {
    let folder = folder_with_site();
    let server = Server::start(&command(), folder.path(), &["--site=site"]);
    assert!(server.address.starts_with("127.0.0.1:") && server.path == "/");
    assert!(server.get("/?embed=graph").ends_with("the page"));
    let code = server.get("/worker_bg.wasm");
    assert!(code.contains("application/wasm") && code.ends_with("its code"));

    let absolute = format!("/{}", folder.path().join("private.c").display());
    for path in [
        "/missing.js",
        "/private.c",
        "/../private.c",
        "/%2e%2e/private.c",
        &absolute,
    ] {
        assert!(server.get(path).starts_with("HTTP/1.1 404"), "{path}");
    }
    assert!(
        server
            .ask("DELETE", "/", &server.address)
            .starts_with("HTTP/1.1 405")
    );
    assert!(
        server
            .ask("GET", "/", "other.invalid")
            .starts_with("HTTP/1.1 403")
    );

    let port = server.address.rsplit(':').next().unwrap();
    let second = passwalk().args(["serve", "--site=site", "--port", port]);
    let second = second.in_folder(folder.path()).run();
    assert!(second.status == Some(1) && second.stderr.contains("--port"));
}

#[test]
fn its_address_leads_to_the_file() {
    let folder = folder_with_site();
    let arguments = ["--site=site", "private.c", "-passes=sroa"];
    let server = Server::start(&command(), folder.path(), &arguments);
    let recipe = Link::parse(&server.get(&server.path)).unwrap().recipe;
    assert!(recipe.files[0].text.contains("twice"));
    assert_eq!(recipe.plan.branches[0].actions, [Action::pass("sroa")]);
}

#[cfg(not(feature = "site"))]
#[test]
fn it_finds_the_site_beside_it_or_says_how_to_get_one() {
    let (unpacked, elsewhere) = (folder_with_site(), tempfile::tempdir().unwrap());
    let copy = unpacked.path().join("passwalk");
    std::fs::hard_link(command(), &copy).unwrap();
    let server = Server::start(&copy, elsewhere.path(), &[]);
    assert!(server.get("/").ends_with("the page"));

    let alone = passwalk().arg("serve").run();
    assert_eq!(alone.status, Some(1));
    assert!(alone.stderr.contains("./x build") && alone.stderr.contains("--features site"));
}

#[cfg(feature = "site")]
#[test]
fn it_has_the_site_built_in() {
    let elsewhere = tempfile::tempdir().unwrap();
    let server = Server::start(&command(), elsewhere.path(), &[]);
    assert!(server.get("/").contains("<title>Passwalk</title>"));
}
