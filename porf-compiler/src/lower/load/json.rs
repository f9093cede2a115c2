//! Checks the text of a JSON module, so that a fault in it fails the build.

/// On failure, gives the length of the text that is left from the fault on.
pub(super) fn check(text: &str) -> Result<(), usize> {
    let mut reader = Reader(text.as_bytes());
    reader.document().ok_or(reader.0.len())
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let (&first, rest) = self.0.split_first().filter(|(first, _)| wanted(**first))?;
        self.0 = rest;
        Some(first)
    }

    fn one_of(&mut self, wanted: &[u8]) -> Option<u8> {
        self.take(|byte| wanted.contains(&byte))
    }

    fn token(&mut self, wanted: &[u8]) -> Option<u8> {
        while self.one_of(b" \t\r\n").is_some() {}
        self.one_of(wanted)
    }

    fn document(&mut self) -> Option<()> {
        let mut closers = Vec::new();
        loop {
            if closers.last() == Some(&b'}') {
                self.token(b"\"")?;
                self.rest_of_string()?;
                self.token(b":")?;
            }
            match self.token(b"[{\"") {
                Some(b'"') => self.rest_of_string()?,
                Some(opener) => {
                    let closer = if opener == b'[' { b']' } else { b'}' };
                    if self.token(&[closer]).is_none() {
                        closers.push(closer);
                        continue;
                    }
                }
                None => self.word_or_number()?,
            }
            loop {
                let Some(&closer) = closers.last() else {
                    self.token(b"");
                    return self.0.is_empty().then_some(());
                };
                if self.token(&[b',', closer])? == b',' {
                    break;
                }
                closers.pop();
            }
        }
    }

    fn rest_of_string(&mut self) -> Option<()> {
        loop {
            match self.take(|byte| byte >= b' ')? {
                b'"' => return Some(()),
                b'\\' if self.one_of(b"\"\\/bfnrtu")? == b'u' => {
                    (0..4).try_for_each(|_| self.take(|byte| byte.is_ascii_hexdigit()).map(drop))?;
                }
                _ => {}
            }
        }
    }

    fn word_or_number(&mut self) -> Option<()> {
        if let Some(rest) = ["true", "false", "null"].iter().find_map(|word| self.0.strip_prefix(word.as_bytes())) {
            self.0 = rest;
            return Some(());
        }
        self.one_of(b"-");
        if self.one_of(b"0").is_none() {
            self.digits()?;
        }
        if self.one_of(b".").is_some() {
            self.digits()?;
        }
        if self.one_of(b"eE").is_some() {
            self.one_of(b"+-");
            self.digits()?;
        }
        Some(())
    }

    fn digits(&mut self) -> Option<()> {
        self.take(|byte| byte.is_ascii_digit())?;
        while self.take(|byte| byte.is_ascii_digit()).is_some() {}
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::check;

    #[test]
    fn accepts_json() {
        for text in ["0", " -1.5e+3 ", "null", "[]", "{ }", r#"{"a": [1, {"b": "\u00e9\n"}, []], "é": true}"#] {
            assert_eq!(check(text), Ok(()), "{text}");
        }
    }

    #[test]
    fn finds_the_fault() {
        for (text, rest) in
            [("", 0), ("01", 1), ("[1,]", 1), ("{a: 1}", 5), ("\"\\x\"", 2), ("[1}", 1), ("1.", 0), ("[", 0)]
        {
            assert_eq!(check(text), Err(rest), "{text}");
        }
    }
}
