# The other tests have a stand-in for Docker, so that they run where containers cannot.
name: Containers

on: [push, pull_request]

permissions:
  contents: read

jobs:
  docker:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - run: docker pull buildpack-deps:trixie-scm
      - run: cargo test --locked --package agentboard --test journeys -- --ignored on_real_docker
