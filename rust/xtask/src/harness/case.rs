//! One test method under one configuration.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

/// What is fixed when the engine starts. Cases with equal setups share a process.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Setup {
    pub needs_display: bool,
    /// Values are in Godot's text form.
    pub settings: BTreeMap<String, String>,
    pub env: BTreeMap<String, String>,
}

impl Setup {
    pub fn settings_text(&self) -> String {
        let entry = |(name, value): (&String, &String)| {
            let (section, key) = name.split_once('/').unwrap_or(("", name));
            format!("\n[{section}]\n{key}={value}\n")
        };
        self.settings.iter().map(entry).collect()
    }
}

pub struct Case {
    pub script: String,
    pub method: String,
    pub config: String,
    pub time_limit: Duration,
    pub setup: Setup,
    /// The runner's own description, which it is handed back.
    pub request: Value,
}

impl Case {
    pub fn parse(case: &Value) -> Result<Self> {
        let text = |key: &str| serde_json::from_value::<String>(case[key].clone());
        let seconds = case["time_limit"]
            .as_f64()
            .context("TIME_LIMIT is not a number")?;
        Ok(Self {
            script: text("script")?,
            method: text("method")?,
            config: text("config")?,
            time_limit: Duration::try_from_secs_f64(seconds).context("TIME_LIMIT")?,
            setup: Setup {
                needs_display: case["needs_display"] == true,
                settings: serde_json::from_value(case["settings"].clone())?,
                env: serde_json::from_value(case["env"].clone())?,
            },
            request: case.clone(),
        })
    }

    pub fn name(&self) -> String {
        match self.config.as_str() {
            "default" => format!("{}::{}", self.script, self.method),
            config => format!("{}::{} [{config}]", self.script, self.method),
        }
    }

    pub fn is_under(&self, config: Option<&String>) -> bool {
        config.is_none_or(|config| *config == self.config)
    }
}
