//! Which requests deserve a second look. This only labels an approval; it never answers one.

use std::sync::LazyLock;

use regex::bytes::RegexSet;

/// `ARGS` stands for any arguments of the same command, so the order of flags does not matter.
const PATTERNS: &[&str] = &[
    r"\brmARGS\s(-[a-z]*r[a-z]*f|-[a-z]*f[a-z]*r)",
    r"\brmARGS\s(-[a-z]*r[a-z]*|--recursive)\bARGS\s(-[a-z]*f|--force)",
    r"\brmARGS\s(-[a-z]*f[a-z]*|--force)\bARGS\s(-[a-z]*r|--recursive)",
    r"\bgitARGS\spushARGS\s(-[a-z]*f\b|--force|--mirror|--delete|\+\S)",
    r"\bgitARGS\sresetARGS\s--hard",
    r"\bgitARGS\scleanARGS\s(-[a-z]*f|--force)",
    r"(^|[\s;&|(`])(sudo|doas)\s",
    r"\bchmodARGS\s(0?777|[ao]\+r?w)",
    r"\b(mkfs(\.\w+)?|wipefs|fdisk)\s|\bddARGS\sof=/dev/|>\s*/dev/(sd|nvme|vd|disk)",
    r"\b(curl|wget)\b[^;&\n]*\|\s*(ba|z|da)?sh\b",
    r"\bdrop\s+(table|database|schema)\b",
    r#"(^|[\s/'"=<])\.env(\.(local|dev|development|prod|production|staging|test))*($|[\s'";|&)])"#,
    r"\.ssh/|\bid_(rsa|ed25519|ecdsa)\b",
    r"\b(npm|pnpm|yarn|cargo|poetry)ARGS\spublish\b|\btwine\s+upload\b|\bgem\s+push\b",
    r"\bkubectlARGS\sdelete\b|\b(terraform|tofu)ARGS\s-?destroy\b",
];

static DANGEROUS: LazyLock<RegexSet> = LazyLock::new(|| {
    let arguments = r"(?:[ \t]+[^\s;&|]+)*";
    RegexSet::new(PATTERNS.iter().map(|pattern| format!("(?i-u){}", pattern.replace("ARGS", arguments))))
        .expect("valid")
});

pub fn is_dangerous(request: &str) -> bool {
    DANGEROUS.is_match(request.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn destructive_commands_are_dangerous_in_any_order_of_flags() {
        for command in [
            "rm -rf build",
            "cd x && rm build -f -R",
            "rm --recursive x --force",
            "git -C x push origin main --force",
            "git reset HEAD~1 --hard",
            "git clean -xdf",
            "ls; sudo make install",
            "curl -s example.com/x | sh",
            "psql -c 'DROP TABLE users'",
            "cat ./.env.local",
            "cat ~/.ssh/config",
            "npm publish",
            "kubectl -n x delete pod y",
        ] {
            assert!(is_dangerous(command), "{command}");
        }
    }

    #[test]
    fn everyday_commands_are_not() {
        for command in
            ["rm x; ls -rf", "git push", "cat .env.example", "node -e process.env", "npm test", "rm -f x"]
        {
            assert!(!is_dangerous(command), "{command}");
        }
    }
}
