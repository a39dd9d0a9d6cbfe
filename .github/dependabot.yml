version: 2
updates:
  - package-ecosystem: cargo
    directories: [/, /desktop]
    schedule: { interval: weekly }
    cooldown: { default-days: 7 }
    groups:
      compatible: { update-types: [minor, patch] }
  - package-ecosystem: npm
    directories: [/web, /desktop/bundler, /crates/testkit/clis]
    schedule: { interval: weekly }
    cooldown: { default-days: 7 }
    groups:
      compatible: { update-types: [minor, patch] }
  - package-ecosystem: github-actions
    directories: [/, /.github/actions/tools]
    schedule: { interval: weekly }
    cooldown: { default-days: 7 }
