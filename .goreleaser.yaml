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
      - docs/**
      - src: generated/completions/*
        dst: completions
      - src: generated/man/man1/*
        dst: man/man1

nfpms:
  - formats: [deb, rpm]
    description: &about Stops a coding agent from pushing or writing to repositories that are not yours
    homepage: &home https://github.com/git-guardrails/git-guardrails
    maintainer: The git-guardrails authors
    license: MIT
    dependencies: [git]
    contents:
      - {src: generated/man/man1/git-guardrails.1, dst: /usr/share/man/man1/git-guardrails.1}
      - {src: generated/completions/git-guardrails.bash, dst: /usr/share/bash-completion/completions/git-guardrails}
      - {src: generated/completions/git-guardrails.fish, dst: /usr/share/fish/vendor_completions.d/git-guardrails.fish}
      - {src: generated/completions/_git-guardrails, dst: /usr/share/zsh/vendor-completions/_git-guardrails, packager: deb}
      - {src: generated/completions/_git-guardrails, dst: /usr/share/zsh/site-functions/_git-guardrails, packager: rpm}
      - {src: LICENSE, dst: /usr/share/doc/git-guardrails/copyright}

# The two manifests are attached to the release, for a tap or a bucket to take.
homebrew_casks:
  - description: *about
    homepage: *home
    skip_upload: true
    repository: &self {owner: git-guardrails, name: git-guardrails}
    manpages: [man/man1/git-guardrails.1]
    completions:
      bash: completions/git-guardrails.bash
      zsh: completions/_git-guardrails
      fish: completions/git-guardrails.fish

scoops:
  - description: *about
    homepage: *home
    license: MIT
    skip_upload: true
    repository: *self

release:
  github: *self

checksum:
  name_template: checksums.txt

changelog:
  use: git
