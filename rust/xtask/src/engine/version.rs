//! Godot's version, as `--version` prints it: "4.6.3.stable.official.abcdef123".

#[derive(Debug, PartialEq)]
pub struct Version {
    numbers: Vec<u32>,
    /// Such as "stable" or "rc1".
    status: String,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let parts: Vec<_> = text.trim().split('.').collect();
        let numbers: Vec<u32> = parts.iter().map_while(|part| part.parse().ok()).collect();
        let status = parts.get(numbers.len())?.to_string();
        (numbers.len() >= 2).then_some(Self { numbers, status })
    }

    pub fn is_supported(&self) -> bool {
        self.numbers[0] == 4 && self.numbers[1] >= 4
    }

    fn joined(&self, separator: char) -> String {
        let numbers: Vec<_> = self.numbers.iter().map(u32::to_string).collect();
        format!("{}{separator}{}", numbers.join("."), self.status)
    }

    /// The name of the official release.
    pub fn tag(&self) -> String {
        self.joined('-')
    }

    pub fn template_folder(&self) -> String {
        self.joined('.')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_name_their_release_and_templates() {
        let patch = Version::parse("4.6.3.stable.official.abc\n").unwrap();
        assert_eq!(
            (patch.tag(), patch.template_folder()),
            ("4.6.3-stable".into(), "4.6.3.stable".into())
        );
        assert_eq!(Version::parse("4.10.rc1.custom").unwrap().tag(), "4.10-rc1");
        assert!(Version::parse("4.10.rc1.custom").unwrap().is_supported());
        for nonsense in ["", "4", "4.stable", "Usage: godot"] {
            assert_eq!(Version::parse(nonsense), None);
        }
    }
}
