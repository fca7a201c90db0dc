//! One line on standard error that shows how long work is going. Only a terminal gets it.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const FRAME: Duration = Duration::from_millis(100);
const SPINNER: [char; 4] = ['|', '/', '-', '\\'];

/// The width of the line on the screen. Whoever prints holds this lock.
static DRAWN: Mutex<usize> = Mutex::new(0);

/// Shows until it is dropped.
pub struct Progress {
    count: Arc<Count>,
    /// It draws until its channel is closed.
    painter: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Default)]
struct Count {
    done: AtomicUsize,
    /// 0 if it is not known.
    total: AtomicUsize,
}

impl Progress {
    /// For work of unknown length. Start it after reading standard input, where someone may type.
    pub fn start(label: &'static str) -> Progress {
        let count = Arc::new(Count::default());
        let is_wanted =
            io::stderr().is_terminal() && !std::env::var("TERM").is_ok_and(|it| it == "dumb");
        let painter = is_wanted.then(|| {
            let (count, (open, closed)) = (count.clone(), channel());
            let paint = move || {
                let (start, mut pause) = (Instant::now(), PATIENCE);
                while closed.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    draw(&line(label, &count, start.elapsed()));
                    pause = FRAME;
                }
                aside(|| ());
            };
            (open, thread::spawn(paint))
        });
        Progress { count, painter }
    }

    /// For `total` steps, each of which calls [`advance`](Self::advance).
    pub fn of(label: &'static str, total: usize) -> Progress {
        let progress = Progress::start(label);
        progress.set(0, total);
        progress
    }

    pub fn advance(&self) {
        self.count.done.fetch_add(1, Relaxed);
    }

    pub fn set(&self, done: usize, total: usize) {
        self.count.done.store(done, Relaxed);
        self.count.total.store(total, Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((open, painter)) = self.painter.take() {
            drop(open);
            let _ = painter.join();
        }
    }
}

/// Shows the time that one long call takes.
pub fn during<T>(label: &'static str, work: impl FnOnce() -> T) -> T {
    let _progress = Progress::start(label);
    work()
}

/// Prints with the line out of the way.
pub fn aside<T>(print: impl FnOnce() -> T) -> T {
    let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let width @ 1.. = std::mem::take(&mut *drawn) {
        let _ = write!(io::stderr(), "\r{:width$}\r", "");
    }
    print()
}

/// With no escape codes, which an older Windows console would print.
fn draw(line: &str) {
    let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
    *drawn = line.len().max(*drawn);
    let _ = io::stderr().write_all(format!("\r{line:0$}", *drawn).as_bytes());
}

fn line(label: &str, count: &Count, elapsed: Duration) -> String {
    let spinner = SPINNER[(elapsed.as_millis() / FRAME.as_millis()) as usize % SPINNER.len()];
    let count = match (count.done.load(Relaxed), count.total.load(Relaxed)) {
        (0, 0) => String::new(),
        (done, 0) => format!(": {done}"),
        (done, total) => format!(": {done} of {total}"),
    };
    format!("{spinner} {label}{count} ({} s)", elapsed.as_secs())
}
