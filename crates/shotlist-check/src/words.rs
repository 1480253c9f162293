//! Formats numbers for messages.

/// Rounds to three significant figures, but never drops digits before the decimal point.
pub fn number(value: f64) -> String {
    if value.abs() < 1e-9 {
        return "0".to_owned();
    }
    let decimals = (2.0 - libm::log10(value.abs()).floor()).max(0.0) as usize;
    let text = format!("{value:.decimals$}");
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

pub fn length(metres: f64) -> String {
    match metres.abs() {
        10_000.0.. => format!("{} km", number(metres / 1000.0)),
        1e-9..0.1 => format!("{} mm", number(metres * 1000.0)),
        _ => format!("{} m", number(metres)),
    }
}

pub fn percent(share: f64) -> String {
    format!("{}%", number(100.0 * share))
}

pub fn mark([x, y]: [f64; 2]) -> String {
    format!("[{x:.3}, {y:.3}]")
}
