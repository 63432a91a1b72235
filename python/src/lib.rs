//! The Python engine: Monty, behind the [`Interpreter`] interface.
//!
//! Monty reaches no file, network, clock or randomness unless its host lends it one, and this lends none.

mod failure;
mod memory;
mod rewrite;
mod syntax;

use std::borrow::Cow;
use std::time::Duration;

pub use memory::Metered;
use monty::{MontyRepl, ReplProgress};
use monty_types::{
    CompileOptions, ExcType, ExtFunctionResult, MontyException, NameLookupResult, PrintWriter,
    PrintWriterCallback, ResourceLimits, ResourceTracker,
};
pub use passwalk_python_interface::*;
use web_time::Instant;

/// After this limit the script's next request gets an exception, which has a whole traceback. Monty
/// stops one that catches it, or that makes no request, a little later.
const TIME_LIMIT: Duration = Duration::from_secs(MOST_SECONDS);
const GRACE: Duration = Duration::from_millis(500);

/// What every program begins with. The first keeps Python's own functions, before any is replaced.
const PRELUDES: [&str; 3] = [
    "_print, _hash, _id, _iter = print, hash, id, iter",
    include_str!("prelude.py"),
    include_str!("operators.py"),
];

pub struct Monty {
    /// Monty takes it while it runs.
    session: Option<MontyRepl>,
    meter: memory::Meter,
    /// How many texts the session has been fed. Its tracebacks know each by its number.
    inputs: usize,
    script_input: Option<usize>,
}

/// A new interpreter. Its memory is limited only if the global allocator is [`Metered`].
pub fn start() -> Box<dyn Interpreter> {
    let limits = ResourceLimits::default().max_memory(MOST_BYTES);
    let tracker = ResourceTracker::new(limits);
    Box::new(Monty {
        session: Some(MontyRepl::new("script", tracker, CompileOptions::default())),
        meter: memory::Meter::default(),
        inputs: 0,
        script_input: None,
    })
}

impl Interpreter for Monty {
    fn outline(&mut self, script: &str) -> Result<Outline, Failure> {
        syntax::outline(script)
    }

    fn obey(&mut self, order: &Order, host: Host) -> Result<(), Failure> {
        for prelude in PRELUDES.iter().skip(self.inputs) {
            self.feed(prelude, host)?;
        }
        match order {
            Order::Run(code) => self.feed(code, host),
            Order::LoadScript { script, hooks } => {
                let rewritten = rewrite::with_hooks(script, &syntax::parse(script)?, hooks);
                self.script_input = Some(self.inputs);
                self.feed(&rewritten, host)
            }
        }
    }
}

impl Monty {
    fn feed(&mut self, code: &str, host: Host) -> Result<(), Failure> {
        self.inputs += 1;
        // The value of a last expression would be copied out, however large it is.
        let code = format!("{code}\npass");
        let mut session = self
            .session
            .take()
            .expect("it is put back after each order");
        session.tracker_mut().set_max_duration(TIME_LIMIT + GRACE);
        let mut channel = Channel {
            host,
            began: Instant::now(),
        };
        let (session, exception) = self
            .meter
            .measure(|| run_alone(session, &code, &mut channel));
        self.session = Some(session);
        exception.map_or(Ok(()), |it| Err(failure::of(&it, self.script_input)))
    }
}

/// Monty pauses for whatever it lacks, and gets none of it.
fn run_alone(
    session: MontyRepl,
    code: &str,
    channel: &mut Channel,
) -> (MontyRepl, Option<MontyException>) {
    let mut progress = session.feed_start(code, Vec::new(), PrintWriter::Callback(channel));
    loop {
        let writer = PrintWriter::Callback(channel);
        progress = match progress {
            Err(failed) => return (failed.repl, Some(failed.error)),
            Ok(ReplProgress::Complete { repl, .. }) => return (repl, None),
            Ok(ReplProgress::NameLookup(lookup)) => {
                lookup.resume(NameLookupResult::Undefined, writer)
            }
            Ok(ReplProgress::FunctionCall(call)) => {
                let unknown = ExtFunctionResult::NotFound(call.function_name.clone());
                call.resume(unknown, writer)
            }
            Ok(ReplProgress::OsCall(call)) => call.abort(refusal(), writer),
            Ok(ReplProgress::ResolveFutures(waiting)) => waiting.abort(refusal(), writer),
        };
    }
}

fn refusal() -> MontyException {
    let message = "a script cannot open a file, or read the clock or the environment";
    MontyException::new(ExcType::PermissionError, Some(message.to_owned()))
}

struct Channel<'a> {
    host: Host<'a>,
    began: Instant,
}

impl PrintWriterCallback for Channel<'_> {
    fn stdout_write(&mut self, request: Cow<'_, str>) -> Result<(), MontyException> {
        if self.began.elapsed() > TIME_LIMIT {
            let message = Failure::out_of_time().message;
            return Err(MontyException::new(ExcType::SystemExit, Some(message)));
        }
        // Each round of a `while` prints nothing, only to have the clock looked at.
        if request.is_empty() {
            return Ok(());
        }
        let reply = memory::unmeasured(|| (self.host)(&without_addresses(&request)));
        Err(MontyException::new(ExcType::OSError, Some(reply)))
    }

    fn stdout_push(&mut self, _: char) -> Result<(), MontyException> {
        Ok(())
    }
}

/// `<A object at 0x4b0>` becomes `<A object>`, since where an object lies differs from run to run.
fn without_addresses(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split(" at 0x");
    let mut result = Cow::Borrowed(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.trim_start_matches(|it: char| it.is_ascii_hexdigit()) {
            rest if rest.starts_with('>') => result.to_mut().push_str(rest),
            _ => result.to_mut().extend([" at 0x", piece]),
        }
    }
    result
}
