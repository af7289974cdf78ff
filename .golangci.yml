version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
    # Data moves one way: ingest, then model, then tui or report. Only cmd sees
    # them all. Tests may also load input with ingest and price it.
    depguard:
      rules:
        field:
          list-mode: lax
          files: ["${config-path}/model/field/**"]
          allow:
            - github.com/tracewalk/tracewalk/model/field
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/field imports nothing of ours
        samples:
          list-mode: lax
          files: ["${config-path}/sample-traces/**", "!$test"]
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: sample-traces imports nothing of ours
        model:
          list-mode: lax
          files: ["${config-path}/model/*.go", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model/field
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model imports only model/field
        price:
          list-mode: lax
          files: ["${config-path}/model/price/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model$
            - github.com/tracewalk/tracewalk/model/price
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/price imports only model
        query:
          list-mode: lax
          files: ["${config-path}/model/query/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model$
            - github.com/tracewalk/tracewalk/model/field
            - github.com/tracewalk/tracewalk/model/query
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/query imports only model and model/field
        analysis:
          list-mode: lax
          files: ["${config-path}/model/analysis/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model$
            - github.com/tracewalk/tracewalk/model/analysis
            - github.com/tracewalk/tracewalk/model/field
            - github.com/tracewalk/tracewalk/model/query
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/analysis imports only model, model/field and model/query
        live-and-listing:
          list-mode: lax
          files: ["${config-path}/model/live/**", "${config-path}/model/listing/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model$
            - github.com/tracewalk/tracewalk/model/analysis
            - github.com/tracewalk/tracewalk/model/field
            - github.com/tracewalk/tracewalk/model/query
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/live and model/listing import only model, model/field, model/query and model/analysis
        # This one also holds for a package that has no rule of its own yet.
        under-model:
          list-mode: lax
          files: ["${config-path}/model/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: model/... imports only model/...
        ingest:
          list-mode: lax
          files: ["${config-path}/ingest/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/ingest
            - github.com/tracewalk/tracewalk/model
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: ingest imports only model/...
        report:
          list-mode: lax
          files: ["${config-path}/report/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model
            - github.com/tracewalk/tracewalk/report
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: report imports only model/...
        tui:
          list-mode: lax
          files: ["${config-path}/tui/**", "!$test"]
          allow:
            - github.com/tracewalk/tracewalk/model
            - github.com/tracewalk/tracewalk/report
            - github.com/tracewalk/tracewalk/tui
          deny:
            - pkg: github.com/tracewalk/tracewalk
              desc: tui imports only model/... and report
        tests-below-drawing:
          list-mode: lax
          files: ["${config-path}/model/**_test.go", "${config-path}/ingest/**_test.go"]
          deny:
            - pkg: github.com/tracewalk/tracewalk/tui
              desc: tests of model and ingest do not draw
        test-helpers:
          list-mode: lax
          files: ["!$test", "!**/*test/*.go"]
          deny:
            - pkg: github.com/tracewalk/tracewalk/model/modeltest
              desc: model/modeltest is for tests
            - pkg: github.com/tracewalk/tracewalk/ingest/ingesttest
              desc: ingest/ingesttest is for tests
            - pkg: github.com/tracewalk/tracewalk/tui/ptytest
              desc: tui/ptytest is for tests
  exclusions:
    rules:
      - linters: [errcheck]
        source: '^\s*defer .*\b(Close|Remove|RemoveAll)\('

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
