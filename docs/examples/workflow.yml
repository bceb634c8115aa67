# Copy to .github/workflows/. It expects stridewise_adapter.py, stridewise_expected.toml, and a wheel
# from scripts/dist in wheels/.
name: stridewise
on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "0 3 * * *"

jobs:
  test:
    runs-on: ubuntu-latest
    env:
      EXPECTED: --expected=stridewise_expected.toml
      RESULTS: results/${{ github.run_id }}-${{ github.run_attempt }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install . wheels/stridewise-*.whl
      # Results accumulate, and the site plots their history.
      - uses: actions/cache/restore@v4
        with:
          path: results
          key: stridewise-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stridewise-
      - name: Check
        run: |
          stridewise check stridewise_adapter.py "$EXPECTED" --json "$RESULTS/check.json" \
            --markdown "$GITHUB_STEP_SUMMARY"
      # A finding fails the job. The later steps still run, or the site would stay green.
      - name: Fuzz
        if: ${{ !cancelled() }}
        env:
          LIMIT: ${{ github.event_name == 'schedule' && '--seconds=600' || '--programs=20000' }}
          SEED: ${{ github.event_name == 'schedule' && github.run_id || 1 }}
        run: |
          stridewise fuzz stridewise_adapter.py "$EXPECTED" "$LIMIT" --seed "$SEED" \
            --corpus corpus --json "$RESULTS/fuzz.json"
      - name: Keep the findings
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: corpus
          path: corpus
      - name: Time
        if: ${{ !cancelled() }}
        run: |
          baseline=()
          [ ! -f baseline.json ] || baseline=(--baseline baseline.json)
          stridewise bench stridewise_adapter.py --size 1MB "${baseline[@]}" \
            --json "$RESULTS/bench.json"
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: results
          key: stridewise-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Report
        if: ${{ !cancelled() }}
        run: stridewise report results --out site
      - uses: actions/upload-pages-artifact@v3
        if: ${{ !cancelled() }}
        with:
          path: site

  publish:
    if: ${{ !cancelled() && github.ref == 'refs/heads/main' }}
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
