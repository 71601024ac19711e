//! Which step answers which request, and what the model was sent.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value;

use crate::{Step, items, string};

/// Side requests that carry the whole tool list, and so look like a turn of the conversation.
const SIDE_MARKERS: [&str; 2] = ["[SUGGESTION MODE", "Respond with TEXT ONLY"];

/// What the model was told about one of its calls.
#[derive(Clone, Debug)]
pub struct ToolResult {
    pub id: String,
    pub text: String,
    pub is_error: bool,
}

#[derive(Default)]
pub struct Script {
    main: Queue,
    /// By the subagent's prompt.
    subagents: BTreeMap<String, Queue>,
    pub results: Vec<ToolResult>,
    pub texts: Vec<String>,
}

#[derive(Default)]
struct Queue {
    steps: VecDeque<Step>,
    failure: Option<Step>,
}

impl Script {
    pub fn add(&mut self, steps: Vec<Step>) {
        self.main.failure = None;
        self.main.steps.extend(steps);
    }

    pub fn steps_left(&self) -> usize {
        self.main.steps.len()
    }

    pub fn answer(&mut self, request: &Value) -> Step {
        let messages = items(&request["messages"]);
        let fresh = messages.rsplit(|message| message["role"] == "assistant").next().unwrap_or_default();
        let is_aside = fresh.iter().map(text_of).any(|text| SIDE_MARKERS.iter().any(|marker| text.contains(marker)));
        if is_aside || items(&request["tools"]).is_empty() {
            return Step::text("Scripted session");
        }
        fresh.iter().for_each(|message| self.record(message));

        let opening = text_of(&request["messages"][0]);
        let subagent = self.subagents.iter_mut().find(|(prompt, _)| opening.contains(*prompt));
        let step = subagent.map_or(&mut self.main, |(_, queue)| queue).take();
        for call in &step.calls {
            if let Some(steps) = call.subagent_steps.clone() {
                self.subagents.insert(string(&call.input["prompt"]), Queue { steps: steps.into(), failure: None });
            }
        }
        step
    }

    fn record(&mut self, message: &Value) {
        self.texts.extend(Some(text_of(message)).filter(|text| !text.is_empty()));
        for block in items(&message["content"]).iter().filter(|block| block["type"] == "tool_result") {
            let id = string(&block["tool_use_id"]);
            if self.results.iter().all(|known| known.id != id) {
                self.results.push(ToolResult { id, text: text_of(block), is_error: block["is_error"] == true });
            }
        }
    }
}

impl Queue {
    fn take(&mut self) -> Step {
        let step = self.failure.take().or_else(|| self.steps.pop_front()).unwrap_or_else(|| Step::text("Done."));
        self.failure = step.error.is_some().then(|| step.clone());
        step
    }
}

/// Content is a string or a list of blocks.
fn text_of(message: &Value) -> String {
    match &message["content"] {
        Value::String(text) => text.clone(),
        blocks => items(blocks).iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n"),
    }
}
