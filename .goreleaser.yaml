version: 2

project_name: tracewalk

builds:
  - main: ./cmd/tracewalk
    binary: tracewalk
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - src: model/price/list/LICENSE
        dst: LICENSE.genai-prices

nfpms:
  - formats: [deb]
    description: Terminal explorer for LLM-agent traces
    maintainer: The tracewalk authors
    license: MIT
    section: devel
    contents:
      - src: LICENSE
        dst: /usr/share/doc/tracewalk/copyright
      - src: model/price/list/LICENSE
        dst: /usr/share/doc/tracewalk/LICENSE.genai-prices

checksum:
  name_template: checksums.txt

changelog:
  sort: asc
