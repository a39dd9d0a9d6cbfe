//! What the system tells a process. Listening needs a runtime, and takes the place of the signal's usual effect.

use std::io;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Signal {
    /// Ctrl+C.
    Interrupt,
    Terminate,
    /// Its terminal has closed.
    Hangup,
    Quit,
    /// After having been stopped.
    Continue,
    /// Its terminal may have another size.
    Resize,
}

pub struct Signals(tokio::sync::mpsc::UnboundedReceiver<Signal>);

impl Signals {
    pub fn listen(signals: &[Signal]) -> io::Result<Self> {
        let (sender, receiver) = tokio::sync::mpsc::unbounded_channel();
        for &signal in signals {
            let sender = sender.clone();
            macro_rules! pass_on {
                ($source:expr, $next:ident) => {{
                    let mut source = $source;
                    tokio::spawn(
                        async move { while (source.$next().await, sender.send(signal)).1.is_ok() {} },
                    );
                }};
            }
            #[cfg(unix)]
            {
                use tokio::signal::unix::{SignalKind, signal as listen};
                let number = match signal {
                    Signal::Interrupt => libc::SIGINT,
                    Signal::Terminate => libc::SIGTERM,
                    Signal::Hangup => libc::SIGHUP,
                    Signal::Quit => libc::SIGQUIT,
                    Signal::Continue => libc::SIGCONT,
                    Signal::Resize => libc::SIGWINCH,
                };
                pass_on!(listen(SignalKind::from_raw(number))?, recv);
            }
            #[cfg(windows)]
            {
                use tokio::{signal::windows, time};
                match signal {
                    Signal::Interrupt => pass_on!(windows::ctrl_c()?, recv),
                    Signal::Terminate => pass_on!(windows::ctrl_shutdown()?, recv),
                    Signal::Hangup => pass_on!(windows::ctrl_close()?, recv),
                    Signal::Quit => pass_on!(windows::ctrl_break()?, recv),
                    Signal::Continue => {}
                    // A console tells that only to who reads its events in place of its keys.
                    Signal::Resize => pass_on!(time::interval(time::Duration::from_millis(250)), tick),
                }
            }
        }
        Ok(Self(receiver))
    }

    pub async fn next(&mut self) -> Signal {
        match self.0.recv().await {
            Some(signal) => signal,
            None => std::future::pending().await,
        }
    }
}
