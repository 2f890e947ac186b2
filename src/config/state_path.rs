//! Where the state directory is. A client gives us no shell, so `~` is expanded here.

use std::path::{Path, PathBuf};

use super::{ConfigError, is_placeholder};

#[derive(Debug, Clone)]
pub struct StatePath {
    pub absolute: PathBuf,
}

impl StatePath {
    pub fn resolve(flag: Option<&str>) -> Result<Self, ConfigError> {
        let path = match flag {
            None => home()?.join(".rfphub"),
            Some(flag) => expand(flag)?,
        };
        let absolute = std::path::absolute(path)
            .map_err(|_| ConfigError::StateDir("is relative, and there is no working directory"))?;
        // Drops a trailing separator, through which `lstat` would follow a link.
        Ok(Self { absolute: absolute.components().collect() })
    }
}

fn expand(flag: &str) -> Result<PathBuf, ConfigError> {
    if flag.trim().is_empty() {
        return Err(ConfigError::StateDir("is empty"));
    }
    if is_placeholder(flag) {
        return Err(ConfigError::StateDir("holds a placeholder that the client did not fill in"));
    }
    match Path::new(flag).strip_prefix("~") {
        Ok(below_home) => Ok(home()?.join(below_home)),
        Err(_) if flag.starts_with('~') => Err(ConfigError::StateDir("names another user's home")),
        Err(_) => Ok(flag.into()),
    }
}

fn home() -> Result<PathBuf, ConfigError> {
    std::env::home_dir().filter(|home| home.is_absolute()).ok_or(ConfigError::NoHome)
}
