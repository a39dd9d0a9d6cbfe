//! An agent's side of `agentboard mcp`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
};

use serde_json::{Value, json};

use crate::{PATIENCE, World};

pub struct Mcp {
    server: Child,
    input: ChildStdin,
    output: Receiver<String>,
}

impl World {
    /// As an agent that was opened by hand.
    pub fn mcp(&self) -> Mcp {
        Mcp::start(&mut self.agentboard(&["mcp"]))
    }

    /// As this session's agent.
    pub fn mcp_of(&self, session: &str) -> Mcp {
        let running = self.until(&["session", "show", session], |it| it["state"] != "starting");
        let variables = fs::read_to_string(format!("/proc/{}/environ", running["pid"])).unwrap();
        Mcp::start(self.agentboard(&["mcp"]).envs(variables.split('\0').filter_map(|it| it.split_once('='))))
    }
}

impl Mcp {
    pub fn start(command: &mut Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let (lines, (sender, output)) =
            (BufReader::new(server.stdout.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let mut mcp = Self { input: server.stdin.take().unwrap(), server, output };
        let client = json!({"name": "tester", "version": "1"});
        mcp.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        );
        writeln!(mcp.input, r#"{{"jsonrpc": "2.0", "method": "notifications/initialized"}}"#).unwrap();
        mcp
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let request =
            json!({"jsonrpc": "2.0", "id": agentboard_os::random_hex(4), "method": method, "params": params});
        self.input.write_all(format!("{request}\n").as_bytes()).unwrap();
        serde_json::from_str::<Value>(&self.output.recv_timeout(PATIENCE).unwrap()).unwrap()["result"].take()
    }

    /// The texts of a tool's result, or its error.
    #[track_caller]
    pub fn texts(&mut self, tool: &str, arguments: Value) -> Result<Vec<String>, String> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let texts =
            result["content"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap().to_owned());
        if result["isError"] == true { Err(texts.collect()) } else { Ok(texts.collect()) }
    }

    /// The JSON of a call that must succeed.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.texts(tool, arguments).unwrap()[0]).unwrap()
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value) -> String {
        self.texts(tool, arguments).unwrap_err()
    }

    pub fn kill(mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }

    /// Returns once the server has ended.
    pub fn close(mut self) {
        drop(self.input);
        assert!(self.server.wait().unwrap().success());
    }
}
