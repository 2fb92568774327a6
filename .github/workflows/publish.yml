# Keeps the branch `schemas` and GitHub Pages current. docs/publishing.md has the set-up.
name: Publish schemas

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
    inputs:
      prune:
        description: Delete files that kubeschema.yaml no longer makes
        type: boolean
        default: false

permissions: {}

concurrency:
  group: publish
  cancel-in-progress: false

defaults:
  run:
    shell: bash

env:
  BRANCH: schemas

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: write
    outputs:
      outcome: ${{ steps.publish.outcome }}
      artifact: ${{ steps.upload.outputs.artifact_id }}
      commit: ${{ steps.commit.outputs.commit }}
      index: ${{ steps.commit.outputs.index }}
    steps:
      - uses: actions/checkout@v7

      - name: Install kubeschema
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --path .

      - name: Check out the published tree
        run: |
          rm -rf out
          # An assignment, so that a failed request stops the job and is not taken for a missing branch.
          tip=$(git ls-remote origin "refs/heads/$BRANCH")
          if [ -n "$tip" ]; then
            git fetch --depth 1 origin "$BRANCH"
            git worktree add -B "$BRANCH" out FETCH_HEAD
          else
            git worktree add --orphan -b "$BRANCH" out
          fi

      - name: Restore the downloads
        id: downloads
        uses: actions/cache/restore@v6
        with:
          path: .downloads
          key: downloads-
          restore-keys: downloads-

      # One failing source must not hold back the others. The job `report` fails the run afterwards.
      - name: Publish
        id: publish
        continue-on-error: true
        env:
          GITHUB_TOKEN: ${{ github.token }}
          KUBESCHEMA_CACHE: .downloads
          PRUNE: ${{ inputs.prune && '--prune' || '' }}
        run: kubeschema publish ${PRUNE:+"$PRUNE"} | tee "$RUNNER_TEMP/summary" "$GITHUB_STEP_SUMMARY"

      # After a failure too, so that a run which met a rate limit is not repeated from its start.
      - name: Save the downloads, if there are new ones
        if: >-
          always() && hashFiles('.downloads/*') != '' &&
          steps.downloads.outputs.cache-matched-key != format('downloads-{0}', hashFiles('.downloads/*'))
        uses: actions/cache/save@v6
        with:
          path: .downloads
          key: downloads-${{ hashFiles('.downloads/*') }}

      - name: Verify
        run: kubeschema verify out

      - name: Commit what changed
        id: commit
        working-directory: out
        run: |
          git add --all -- . ':(exclude,glob).kubeschema-*/**'
          if ! git diff --cached --quiet; then
            git config user.name "github-actions[bot]"
            git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
            git commit --quiet --file "$RUNNER_TEMP/summary"
            git push origin "$BRANCH"
          fi
          echo "commit=$(git rev-parse HEAD)" >> "$GITHUB_OUTPUT"
          echo "index=$(sha256sum index.json | cut -d ' ' -f 1)" >> "$GITHUB_OUTPUT"

      # Pages holds 1 GB, so single patches, pinned projects and the lenient flavour are served only from the branch.
      - name: Gather the site, the strict aliases and the CRDs
        run: |
          rsync --archive --exclude '/.*' --exclude '/v*.*.*/' --exclude '/v*-standalone/' --exclude '/projects/' \
            --exclude '/outlines/' out/ "$RUNNER_TEMP/pages/"
          grep -Ev '^[0-9a-f]{64}  (v[0-9]+\.[0-9]+\.[0-9]+|v[0-9.]+-standalone/|projects/|outlines/)' out/SHA256SUMS \
            > "$RUNNER_TEMP/pages/SHA256SUMS"
          megabytes=$(du -sm --apparent-size "$RUNNER_TEMP/pages" | cut -f 1)
          if [ "$megabytes" -gt 1000 ]; then
            echo "::error::$megabytes MB is more than Pages holds. Publish fewer minors or flavours, and prune."
            exit 1
          fi

      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/pages

  # This runs on quiet days too, so that a failed deployment is made up for.
  deploy:
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      # Pages drops a second deployment of one commit, and actions/deploy-pages can name only main's, which stands still
      # between scheduled runs: https://github.com/actions/deploy-pages/issues/383
      - name: Deploy under the tree's own commit
        id: deployment
        uses: actions/github-script@v9
        env:
          ARTIFACT: ${{ needs.publish.outputs.artifact }}
          COMMIT: ${{ needs.publish.outputs.commit }}
        with:
          script: |
            const {data} = await github.request("POST /repos/{owner}/{repo}/pages/deployments", {
              ...context.repo,
              artifact_id: Number(process.env.ARTIFACT),
              pages_build_version: process.env.COMMIT,
              oidc_token: await core.getIDToken(),
            });
            core.setOutput("page_url", data.page_url);

      # A deployment may take ten minutes, and Pages may serve an old copy for ten more.
      - name: Wait until the new index.json is served
        env:
          SITE: ${{ steps.deployment.outputs.page_url }}
          INDEX: ${{ needs.publish.outputs.index }}
        run: |
          for _ in $(seq 40); do
            served=$(curl --fail --silent --show-error --location --max-time 60 "${SITE%/}/index.json" | sha256sum) || true
            if [ "${served%% *}" = "$INDEX" ]; then exit 0; fi
            sleep 30
          done
          echo "::error::${SITE%/}/index.json is not the one that was published. The deployment failed or was dropped."
          exit 1

  report:
    needs: publish
    if: needs.publish.outputs.outcome == 'failure'
    runs-on: ubuntu-latest
    steps:
      - run: |
          echo "::error::A source failed and keeps its last good output. The log of the step Publish says why."
          exit 1
