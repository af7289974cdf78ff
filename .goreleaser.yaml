version: 2

project_name: tracewalk

before:
  hooks:
    # Completions, the man pages and the third-party licences, into build/.
    - go run ./tools/release -version {{ .Version }}

builds:
  - main: ./cmd/tracewalk
    binary: tracewalk
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # Only releases use the profile, because it makes the compiler rebuild every package.
    flags: [-trimpath, -pgo=tools/pgo/release.pgo]
    # Leaves out gRPC's debug pages, whose templates stop the linker dropping unused methods.
    tags: [grpcnotrace]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - sample-traces/README.md
      - sample-traces/*.json*
      - sample-traces/planner-critic/*
      - { src: build/THIRD_PARTY_LICENSES, strip_parent: true }
      - { src: build/man/*.1, dst: man, strip_parent: true }
      - { src: build/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    description: |-
      Terminal explorer for LLM-agent traces
      Shows which step went wrong, what came before it and what each step cost.
    maintainer: The tracewalk authors
    license: MIT
    section: devel
    contents:
      - { src: LICENSE, dst: /usr/share/doc/tracewalk/copyright }
      - { src: build/THIRD_PARTY_LICENSES, dst: /usr/share/doc/tracewalk/THIRD_PARTY_LICENSES }
      - { src: README.md, dst: /usr/share/doc/tracewalk/README.md }
      - { src: CHANGELOG.md, dst: /usr/share/doc/tracewalk/CHANGELOG.md }
      - { src: docs/*, dst: /usr/share/doc/tracewalk/docs/ }
      - { src: build/man/*.1.gz, dst: /usr/share/man/man1/ }
      - { src: build/completions/tracewalk.bash, dst: /usr/share/bash-completion/completions/tracewalk }
      - { src: build/completions/_tracewalk, dst: /usr/share/zsh/vendor-completions/_tracewalk }
      - { src: build/completions/tracewalk.fish, dst: /usr/share/fish/vendor_completions.d/tracewalk.fish }

checksum:
  name_template: checksums.txt

changelog:
  sort: asc
