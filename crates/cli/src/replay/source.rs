//! Reads a recording: a file as a whole, and a pipe as it arrives.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use encoding_rs::{Decoder, UTF_8};
use healthpad_ide::replay::{Piece, Stream};
use healthpad_ide::{Diagnostic, MAX_TEXT_BYTES};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use crate::disk::{at, read_input, unreadable};

/// After this much silence, a document that looks whole is taken for whole.
const PAUSE: Duration = Duration::from_millis(40);
const CHUNK_BYTES: usize = 64 << 10;

pub enum Arrival {
    Ended {
        piece: Piece,
        is_last: bool,
    },
    /// Nothing more has come of it for a moment.
    Paused(Piece),
}

pub struct Source {
    name: String,
    ready: VecDeque<Arrival>,
    /// None once all has been read.
    live: Option<Live>,
}

struct Live {
    chunks: Receiver<io::Result<Vec<u8>>>,
    decoder: Decoder,
    stream: Stream,
    is_interrupted: Arc<AtomicBool>,
    has_news: bool,
}

impl Source {
    pub fn open(path: &Path) -> Result<Source, Diagnostic> {
        let is_endless = |found: std::fs::Metadata| {
            !found.is_dir() && (!found.is_file() || found.len() > MAX_TEXT_BYTES as u64)
        };
        let (name, ready, live) = if path.as_os_str() == "-" {
            ("<stdin>".into(), None, Some(Live::of(io::stdin())))
        } else if path.metadata().is_ok_and(is_endless) {
            let file = File::open(path).map_err(|error| unreadable(&error));
            let live = Live::of(file.map_err(at(path))?);
            (path.display().to_string(), None, Some(live))
        } else {
            let file = read_input(path)?;
            let (text, is_last) = (file.text().into(), true);
            let piece = Piece {
                text,
                lines_above: 0,
            };
            (
                file.name().into(),
                Some(Arrival::Ended { piece, is_last }),
                None,
            )
        };
        let ready = ready.into_iter().collect();
        Ok(Source { name, ready, live })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether steps are to be shown as they arrive.
    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    fn queue(&mut self, pieces: Vec<Piece>, is_end: bool) {
        let count = pieces.len();
        let ended = |(at, piece)| Arrival::Ended {
            piece,
            is_last: is_end && at + 1 == count,
        };
        self.ready.extend(pieces.into_iter().enumerate().map(ended));
    }
}

impl Iterator for Source {
    /// Nothing follows an error.
    type Item = Result<Arrival, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            let mut live = self.live.take()?;
            match live.chunks.recv_timeout(PAUSE) {
                Ok(chunk) => match live.push(chunk) {
                    Ok(pieces) => self.queue(pieces, false),
                    Err(cause) => return Some(Err(cause)),
                },
                Err(RecvTimeoutError::Timeout) if !live.is_interrupted.load(Ordering::Relaxed) => {
                    let open = live.stream.open().filter(|_| live.has_news);
                    self.ready.extend(open.cloned().map(Arrival::Paused));
                    live.has_news = false;
                }
                Err(_) => {
                    self.queue(live.stream.finish(), true);
                    break;
                }
            }
            self.live = Some(live);
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Live {
    fn of(mut input: impl Read + Send + 'static) -> Live {
        let (sender, chunks) = sync_channel(2);
        thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = match input.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|length| buffer[..length].to_vec()),
                };
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        // Ctrl-C reaches the whole pipeline, and is how a watch ends. Only a second one ends this too.
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let _ = flag::register_conditional_default(SIGINT, is_interrupted.clone())
            .and_then(|_| flag::register(SIGINT, is_interrupted.clone()));
        Live {
            chunks,
            decoder: UTF_8.new_decoder(),
            stream: Stream::default(),
            is_interrupted,
            has_news: false,
        }
    }

    fn push(&mut self, chunk: io::Result<Vec<u8>>) -> Result<Vec<Piece>, Diagnostic> {
        let bytes = chunk.map_err(|error| unreadable(&error))?;
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.expect("a chunk is small"));
        let _ = self.decoder.decode_to_string(&bytes, &mut text, false);
        self.has_news = true;
        self.stream.push(&text)
    }
}
