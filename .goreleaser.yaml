version: 2
project_name: git-guardrails

before:
  hooks:
    - mkdir -p generated/completions generated/man/man1
    - sh -c 'go run ./cmd/git-guardrails completion bash >generated/completions/git-guardrails.bash'
    - sh -c 'go run ./cmd/git-guardrails completion zsh >generated/completions/_git-guardrails'
    - sh -c 'go run ./cmd/git-guardrails completion fish >generated/completions/git-guardrails.fish'
    - sh -c 'go run ./cmd/git-guardrails man >generated/man/man1/git-guardrails.1'

builds:
  - main: ./cmd/git-guardrails
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*
      - src: generated/completions/*
        dst: completions
      - src: generated/man/man1/*
        dst: man/man1

checksum:
  name_template: checksums.txt

changelog:
  use: git
