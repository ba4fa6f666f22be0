//! The official route, against a server on loopback.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use super::*;

struct Mock {
    files: Arc<Mutex<HashMap<String, Vec<u8>>>>,
    downloads: Downloads,
    _cache: tempfile::TempDir,
}

impl Mock {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let base_url = format!("http://{}", listener.local_addr().unwrap());
        let files = Arc::<Mutex<HashMap<String, Vec<u8>>>>::default();
        let served = files.clone();
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten().take(20) {
                let lines = BufReader::new(&client).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let path = request[0].split(' ').nth(1).unwrap();
                let found = served.lock().unwrap().get(path).cloned();
                let (status, body) = found.map_or((404, Vec::new()), |body| (200, body));
                write!(
                    client,
                    "HTTP/1.0 {status} -\r\nContent-Length: {}\r\n\r\n",
                    body.len()
                )
                .unwrap();
                client.write_all(&body).unwrap();
            }
        });
        let cache = tempfile::tempdir().unwrap();
        Self {
            files,
            downloads: Downloads {
                base_url,
                cache: cache.path().into(),
            },
            _cache: cache,
        }
    }

    fn serve(&self, tag: &str, asset: &str, body: Vec<u8>) {
        self.files
            .lock()
            .unwrap()
            .insert(format!("/{tag}/{asset}"), body);
    }

    fn publish(&self, tag: &str, asset: &str, archive: Vec<u8>) {
        let sums = format!(
            "00  other.zip\n{}  {asset}\n",
            sha512(&archive[..]).unwrap()
        );
        self.serve(tag, "SHA512-SUMS.txt", sums.into());
        self.serve(tag, asset, archive);
    }

    fn editor_error(&self) -> String {
        format!("{:#}", self.downloads.editor().unwrap_err())
    }
}

fn zipped(name: &str, contents: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default())
        .unwrap();
    zip.write_all(contents.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn the_checksum_is_sha512() {
    assert!(
        sha512(&b"abc"[..])
            .unwrap()
            .starts_with("ddaf35a193617abacc417349ae204131")
    );
}

#[test]
fn the_editor_is_downloaded_once() {
    let mock = Mock::start();
    let (asset, program) = editor_names(OS, ARCH).unwrap();
    mock.publish(TAG, &asset, zipped(&program, "editor"));
    let editor = mock.downloads.editor().unwrap();
    assert_eq!(files::read_text(&editor).unwrap(), "editor");
    #[cfg(unix)]
    assert_ne!(
        std::os::unix::fs::MetadataExt::mode(&editor.metadata().unwrap()) & 0o100,
        0
    );

    mock.files.lock().unwrap().clear();
    assert_eq!(mock.downloads.editor().unwrap(), editor);
}

#[test]
fn a_bad_download_is_refused_and_the_next_try_works() {
    let mock = Mock::start();
    let (asset, program) = editor_names(OS, ARCH).unwrap();
    assert!(mock.editor_error().contains("SHA512-SUMS.txt"));

    mock.serve(TAG, "SHA512-SUMS.txt", "00  other.zip".into());
    assert!(mock.editor_error().contains("lists no checksum"));

    mock.publish(TAG, &asset, zipped(&program, "editor"));
    mock.serve(TAG, &asset, zipped(&program, "damaged"));
    assert!(mock.editor_error().contains("does not match its checksum"));
    let kept = files::list(&mock.downloads.cache).unwrap();
    assert!(!kept.iter().any(|file| file.contains("Godot")), "{kept:?}");

    mock.publish(TAG, &asset, zipped(&program, "editor"));
    assert!(mock.downloads.editor().is_ok());
}

#[test]
fn the_template_matches_the_editors_version() {
    let mock = Mock::start();
    let bundle = zipped(&format!("templates/{}", template_name()), "template");
    mock.publish(
        "4.4.1-stable",
        "Godot_v4.4.1-stable_export_templates.tpz",
        bundle,
    );
    let version = Version::parse("4.4.1.stable.official.49a5bc7b6").unwrap();
    let template = mock.downloads.template(&version).unwrap();
    assert_eq!(files::read_text(&template).unwrap(), "template");
}
