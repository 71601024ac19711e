//! The Messages API, played from a script on loopback. It is the only part that the tests fake.

mod script;
mod step;
mod wire;

use std::{
    sync::{Arc, Mutex},
    thread,
};

pub use script::ToolResult;
use serde_json::{Value, json};
pub use step::Step;
use tiny_http::{Header, Request, Response, Server};

use self::{script::Script, wire::Reply};
use crate::{Call, lock, wait};

pub struct Api {
    server: Arc<Server>,
    script: Arc<Mutex<Script>>,
}

impl Api {
    pub(crate) fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("could not listen on loopback"));
        let api = Self { server: Arc::clone(&server), script: Arc::default() };
        let script = Arc::clone(&api.script);
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let script = Arc::clone(&script);
                thread::spawn(move || serve(request, &script));
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    /// Queues more steps. When they run out, the model says "Done.".
    pub fn add(&self, steps: Vec<Step>) {
        lock(&self.script).add(steps);
    }

    pub fn steps_left(&self) -> usize {
        lock(&self.script).steps_left()
    }

    /// Every tool result that the model has been sent, its subagents' too.
    pub fn results(&self) -> Vec<ToolResult> {
        lock(&self.script).results.clone()
    }

    /// Every text that the model has been sent: prompts, feedback from hooks and the client's own reminders.
    pub fn texts(&self) -> Vec<String> {
        lock(&self.script).texts.clone()
    }

    #[track_caller]
    pub fn wait_for_result(&self, call: &Call) -> ToolResult {
        wait::for_ok(&format!("the result of {} {}", call.tool, call.input), || {
            let results = self.results();
            results.iter().find(|result| result.id == call.id).cloned().ok_or_else(|| format!("{results:#?}"))
        })
    }

    #[track_caller]
    pub fn wait_for_text(&self, wanted: &str) {
        wait::for_text("what the model was sent", wanted, || self.texts().join("\n"));
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(mut request: Request, script: &Mutex<Script>) {
    let body: Value = serde_json::from_reader(std::io::BufReader::new(request.as_reader())).unwrap_or_default();
    let reply = match request.url().split('?').next() {
        Some("/v1/messages") => {
            let step = lock(script).answer(&body);
            thread::sleep(step.delay);
            Reply::of(&step, &body)
        }
        Some("/v1/messages/count_tokens") => Reply::json(200, &json!({"input_tokens": 100})),
        _ => Reply::json(404, &json!({})),
    };
    let header = Header::from_bytes("Content-Type", reply.content_type).expect("the header is ASCII");
    // The client may have been interrupted meanwhile.
    request.respond(Response::from_string(reply.body).with_status_code(reply.status).with_header(header)).ok();
}
