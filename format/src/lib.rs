//! StyLua with healthpad's settings, for the page and the command.

use stylua_lib::{Config, IndentType, LineEndings, LuaVersion, OutputVerification};

/// A script laid out anew. It keeps its line ends and its byte-order mark.
pub fn format(script: &str) -> Result<String, String> {
    let config = Config {
        // Argo CD's Lua is 5.1 with the `goto` of 5.2.
        syntax: LuaVersion::Lua52,
        // Scripts end up inside YAML, where tabs cause trouble.
        indent_type: IndentType::Spaces,
        indent_width: 2,
        column_width: 100,
        line_endings: match script.contains("\r\n") {
            true => LineEndings::Windows,
            false => LineEndings::Unix,
        },
        ..Config::default()
    };
    let code = script.trim_start_matches('\u{feff}');
    let formatted = stylua_lib::format_code(code, config, None, OutputVerification::None);
    let formatted = formatted.map_err(|error| error.to_string())?;
    let mark = &script[..script.len() - code.len()];
    Ok(format!("{mark}{formatted}"))
}
