//! Who may talk to the studio: a page of its own, on this machine, that knows the token.

use axum::http::{HeaderMap, header};

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self, String> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| format!("cannot make a token: {error}"))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    /// The token is the first folder of the path, so that every relative address carries it and no cookie is needed.
    pub fn prefix(&self) -> String {
        format!("/{}", self.token)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The error is what to tell a request that is refused.
    pub fn admit(&self, path: &str, headers: &HeaderMap) -> Result<(), &'static str> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        // Any other name could be a stranger's domain that has been pointed at this machine.
        let is_own = |host: &str| {
            let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
            (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && port.parse() == Ok(self.port)
        };
        let host =
            text(header::HOST).filter(|host| is_own(host)).ok_or("the studio answers only at its own address")?;
        if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Err("the studio answers only its own page");
        }
        let offered = path.split('/').nth(1).unwrap_or_default();
        // Every byte is compared, so that the time taken says nothing of the token.
        let difference = offered.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        if offered.len() != self.token.len() || difference != 0 {
            return Err("open the whole address that `shotlist studio` printed");
        }
        Ok(())
    }
}
