version: "2"

run:
  build-tags: [man]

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
    # Data moves one way: ingest, then model, then report and tui. Only cmd and tools see
    # them all. Each rule lists which of our packages its files may import: a path includes
    # the packages below it, unless it ends in $. A file must pass every rule that covers it.
    # &name labels a path at its first use, and *name repeats it.
    depguard:
      rules:
        internal:
          files: ["${config-path}/internal/**", "${config-path}/sample-traces/**", "!$test"]
          <<: &only-allowed
            list-mode: lax
            deny: [{ pkg: github.com/tracewalk/tracewalk, desc: see the layout in docs/architecture.md }]
          allow: [&internal github.com/tracewalk/tracewalk/internal]
        field:
          files: ["${config-path}/model/field/**"]
          <<: *only-allowed
          allow: [*internal, &field github.com/tracewalk/tracewalk/model/field]
        record:
          files: ["${config-path}/model/record/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *field]
        count:
          files: ["${config-path}/model/count/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *field, &record github.com/tracewalk/tracewalk/model/record]
        store:
          files: ["${config-path}/model/*.go", "!$test"]
          <<: *only-allowed
          allow: [*internal, *field, *record, &count github.com/tracewalk/tracewalk/model/count]
        price-and-query:
          files: ["${config-path}/model/price/**", "${config-path}/model/query/*.go", "!$test"]
          <<: *only-allowed
          allow: [*internal, *field, *record,
            &store github.com/tracewalk/tracewalk/model$,
            &contexts github.com/tracewalk/tracewalk/model/analysis/contexts,
            github.com/tracewalk/tracewalk/model/price]
        conversation:
          files: ["${config-path}/model/conversation/*.go", "!$test"]
          <<: *only-allowed
          allow: [*internal, *store, *field, *record]
        contexts:
          files: ["${config-path}/model/analysis/contexts/*.go", "!$test"]
          <<: *only-allowed
          allow: [*internal, *store, *field, *record, github.com/tracewalk/tracewalk/model/conversation]
        stats-rule-and-analysis:
          files: ["${config-path}/model/stats/**", "${config-path}/model/rule/**", "${config-path}/model/analysis/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *store, *field, *record, *contexts,
            github.com/tracewalk/tracewalk/model/conversation,
            github.com/tracewalk/tracewalk/model/query]
        model:
          files: ["${config-path}/model/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, &model github.com/tracewalk/tracewalk/model]
        ingest:
          files: ["${config-path}/ingest/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *model, github.com/tracewalk/tracewalk/ingest]
        parsing:
          files: ["${config-path}/ingest/reader/**", "${config-path}/ingest/jsontext/**", "${config-path}/ingest/producer/**", "${config-path}/ingest/scalar/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *count, *field, *record,
            &producer github.com/tracewalk/tracewalk/ingest/producer,
            &reader github.com/tracewalk/tracewalk/ingest/reader,
            &scalar github.com/tracewalk/tracewalk/ingest/scalar]
        formats:
          files: ["${config-path}/ingest/format/**", "!$test"]
          <<: *only-allowed
          allow: [*producer, *reader, *scalar, *internal, *count, *field, *record,
            github.com/tracewalk/tracewalk/ingest/format,
            github.com/tracewalk/tracewalk/ingest/jsontext]
        pipeline:
          files: ["${config-path}/ingest/pipeline/**", "!$test"]
          <<: *only-allowed
          allow: [*reader, *internal, *model]
        report:
          files: ["${config-path}/report/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *model, &report github.com/tracewalk/tracewalk/report]
        termtext:
          files: ["${config-path}/report/termtext/**", "${config-path}/report/columns/**", "!$test"]
          <<: *only-allowed
          allow: [*internal]
        wording:
          files: ["${config-path}/report/privacy/**", "${config-path}/report/wording/**", "${config-path}/report/chart/**", "${config-path}/report/document/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *model,
            &chart github.com/tracewalk/tracewalk/report/chart,
            github.com/tracewalk/tracewalk/report/privacy,
            &termtext github.com/tracewalk/tracewalk/report/termtext,
            &wording github.com/tracewalk/tracewalk/report/wording]
        output-forms:
          files: ["${config-path}/report/text/**", "${config-path}/report/csv/**", "${config-path}/report/markdown/**",
            "${config-path}/report/html/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *chart, *termtext, *wording,
            github.com/tracewalk/tracewalk/model/conversation,
            github.com/tracewalk/tracewalk/model/stats,
            github.com/tracewalk/tracewalk/report/columns,
            github.com/tracewalk/tracewalk/report/document]
        tui:
          files: ["${config-path}/tui/**", "!$test"]
          <<: *only-allowed
          allow: [*internal, *model, *report, github.com/tracewalk/tracewalk/tui]
        tests-below-tui:
          files: ["${config-path}/model/**_test.go", "${config-path}/ingest/**_test.go"]
          deny:
            - { pkg: github.com/tracewalk/tracewalk/tui, desc: these tests do not draw }
        test-helpers:
          files: ["!$test", "!**/*test/*.go"]
          deny:
            - { pkg: github.com/tracewalk/tracewalk/ingest/ingesttest, desc: it is for tests }
            - { pkg: github.com/tracewalk/tracewalk/model/conversation/conversationtest, desc: it is for tests }
            - { pkg: github.com/tracewalk/tracewalk/model/modeltest, desc: it is for tests }
            - { pkg: github.com/tracewalk/tracewalk/model/query/querytest, desc: it is for tests }
            - { pkg: github.com/tracewalk/tracewalk/tui/ptytest, desc: it is for tests }
            - { pkg: github.com/tracewalk/tracewalk/tui/view/viewtest, desc: it is for tests }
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
