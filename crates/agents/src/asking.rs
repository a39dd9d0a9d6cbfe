//! A short exchange of JSON-RPC lines with a program.

use std::{io, time::Duration};

use agentboard_os::command::Command;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout},
};

pub struct Asking {
    program: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    asked: u64,
}

impl Asking {
    pub fn start(command: Command) -> io::Result<Self> {
        let mut program = command.converse()?;
        let (input, output) =
            program.stdin.take().zip(program.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { program, input, output: BufReader::new(output).lines(), asked: 0 })
    }

    /// Returns the whole reply, with its `result` or `error`.
    pub async fn ask(&mut self, method: &str, params: Value) -> io::Result<Value> {
        self.asked += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.asked, "method": method, "params": params});
        self.input.write_all(format!("{request}\n").as_bytes()).await?;
        while let Some(line) = self.output.next_line().await? {
            let reply: Value = serde_json::from_str(&line).unwrap_or_default();
            if reply["id"] == self.asked && reply["method"].is_null() {
                return Ok(reply);
            }
        }
        Err(io::Error::other("it ended without an answer"))
    }

    /// It ends at the end of its input, and is killed if it does not.
    pub async fn end(self) {
        let Self { mut program, input, .. } = self;
        drop(input);
        let _ = tokio::time::timeout(Duration::from_secs(2), program.wait()).await;
    }
}
