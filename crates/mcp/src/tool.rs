//! What a tool is. Its type's doc comment is its description, and its fields are its parameters.

use agentboard_client::{Client, Page};
use agentboard_model::{Error, Result};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

const PAGE: usize = 50;
const MAX_PAGE: usize = 500;

pub trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    const EFFECT: Effect;
    fn call(self, board: &Client) -> Result<Answer>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    Writes,
    Deletes,
}

/// Texts for the agent. The first is the result.
pub struct Answer(pub Vec<String>);

pub struct Entry {
    pub name: &'static str,
    pub effect: Effect,
    pub description: String,
    pub schema: Map<String, Value>,
    pub call: fn(Value, &Client) -> Result<Answer>,
}

pub fn entry<T: Tool>() -> Entry {
    let settings = SchemaSettings::draft07().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    let mut schema = std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object());
    schema.remove("title");
    let description = schema.remove("description").as_ref().map(unwrapped).unwrap_or_default();
    let parameters = schema.entry("properties").or_insert(Map::new().into()).as_object_mut();
    parameters.into_iter().flat_map(|it| it.values_mut()).filter_map(Value::as_object_mut).for_each(simplify);
    let call = |arguments, board: &Client| {
        let unusable = |cause| Error::usage(format!("The arguments of {} are not usable: {cause}.", T::NAME));
        serde_json::from_value::<T>(arguments).map_err(unusable)?.call(board)
    };
    Entry { name: T::NAME, effect: T::EFFECT, description, schema, call }
}

/// Some models' APIs take neither a list of types nor a number's format. What is optional is simply not required.
fn simplify(parameter: &mut Map<String, Value>) {
    parameter.retain(|key, _| key != "format" && key != "default");
    let is_nullable = parameter.remove("nullable").is_some();
    if let Some(first) = parameter.get("type").and_then(|types| types.get(0)).filter(|_| !is_nullable) {
        parameter.insert("type".into(), first.clone());
    }
    parameter
        .get_mut("enum")
        .and_then(Value::as_array_mut)
        .into_iter()
        .for_each(|words| words.retain(Value::is_string));
    parameter.get_mut("description").into_iter().for_each(|text| *text = unwrapped(text).into());
}

fn unwrapped(text: &Value) -> String {
    text.as_str().unwrap_or_default().replace('\n', " ")
}

pub fn limit(wanted: Option<usize>) -> Option<usize> {
    Some(wanted.unwrap_or(PAGE).clamp(1, MAX_PAGE))
}

impl Answer {
    pub fn json(result: impl serde::Serialize) -> Result<Self> {
        Ok(Self(vec![serde_json::json!(result).to_string()]))
    }

    /// A list, and after it a line on the rest, if there is more.
    pub fn page<T>(page: Page<T>, offset: Option<usize>, row: impl Fn(T) -> Value) -> Result<Self> {
        let (start, total) = (offset.unwrap_or(0), page.total);
        let end = start.saturating_add(page.items.len());
        let more = (end < total).then(|| {
            format!(
                "These are {} to {end} of {total}. Narrow the list, or give offset={end} for the next.",
                start + 1
            )
        });
        Ok(Self(
            [Value::from_iter(page.items.into_iter().map(row)).to_string()].into_iter().chain(more).collect(),
        ))
    }
}
