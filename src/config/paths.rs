//! Paths given as flags. A client gives us no shell, so `~` is expanded here.

use std::path::{Path, PathBuf};

use super::{ConfigError, is_placeholder};

pub fn state_path(flag: Option<&str>) -> Result<PathBuf, ConfigError> {
    absolute_path("--state-dir", flag.unwrap_or("~/.rfphub"))
}

pub fn absolute_path(flag: &'static str, value: &str) -> Result<PathBuf, ConfigError> {
    let refused = |why| ConfigError::Path { flag, why };
    let path = match Path::new(value).strip_prefix("~") {
        _ if value.trim().is_empty() => return Err(refused("is empty")),
        _ if is_placeholder(value) => {
            return Err(refused("holds a placeholder that the client did not fill in"));
        }
        Ok(below_home) => {
            let home = std::env::home_dir().filter(|home| home.is_absolute());
            home.ok_or(refused("is under the home directory, and none is known for this user"))?
                .join(below_home)
        }
        Err(_) if value.starts_with('~') => return Err(refused("names another user's home")),
        Err(_) => value.into(),
    };
    let absolute = std::path::absolute(path)
        .map_err(|_| refused("is relative, and there is no working directory"))?;
    // Drops a trailing separator, through which `lstat` would follow a link.
    Ok(absolute.components().collect())
}
