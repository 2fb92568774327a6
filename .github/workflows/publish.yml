# Keeps the branch `schemas`, GitHub Pages and an OCI artifact current. docs/publishing.md has the set-up.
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
      pages-sums: ${{ steps.gather.outputs.sums }}
    steps:
      - uses: actions/checkout@v7

      # A fork has no releases of its own, so it takes those of the repository that it comes from.
      - name: Look for a release of this version
        id: release
        if: vars.COMPILE_KUBESCHEMA != 'true'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=v$(bash release/version.sh)
          original=$(gh api "repos/$GITHUB_REPOSITORY" --jq '.source.full_name // empty')
          for repository in "$GITHUB_REPOSITORY" ${original:+"$original"}; do
            address=$GITHUB_SERVER_URL/$repository
            curl --fail --silent --location --retry 3 --output /dev/null "$address/releases/download/$tag/SHA256SUMS" || continue
            echo "releases=$address/releases/download" >> "$GITHUB_OUTPUT"
            git fetch --quiet --depth 1 "$address" "refs/tags/$tag"
            if ! git diff --quiet FETCH_HEAD HEAD -- src catalog overlays snapshot; then
              echo "::warning::The binary of $tag lacks this checkout's changes to src/, catalog/, overlays/ or snapshot/." \
                "To publish with them, set the variable COMPILE_KUBESCHEMA to true."
            fi
            break
          done

      - name: Install the release
        if: steps.release.outputs.releases != ''
        uses: ./
        with:
          releases: ${{ steps.release.outputs.releases }}
          install-only: true
          cache: false

      - name: Compile kubeschema
        if: steps.release.outputs.releases == ''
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
        id: gather
        run: |
          rsync --archive --exclude '/.*' --exclude '/v*.*.*/' --exclude '/v*-standalone/' --exclude '/projects/' \
            --exclude '/outlines/' out/ "$RUNNER_TEMP/pages/"
          grep -Ev '^[0-9a-f]{64}  (v[0-9]+\.[0-9]+\.[0-9]+|v[0-9.]+-standalone/|projects/|outlines/)' out/SHA256SUMS \
            > "$RUNNER_TEMP/pages/SHA256SUMS"
          echo "sums=$(sha256sum "$RUNNER_TEMP/pages/SHA256SUMS" | cut -d ' ' -f 1)" >> "$GITHUB_OUTPUT"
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

  # A job of its own, so that the one which reads other projects' files can sign nothing.
  distribute:
    needs: publish
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
      packages: write
      id-token: write
      attestations: write
    env:
      REGISTRY: ghcr.io
      COMMIT: ${{ needs.publish.outputs.commit }}
      # GitHub attests for a private repository only on its Enterprise plan.
      ATTEST: ${{ !github.event.repository.private || vars.ATTEST_SCHEMAS == 'true' }}
    steps:
      # The tree is gigabytes as files, so it is read from git's objects. The filter replaces one that would leave those out.
      - uses: actions/checkout@v7
        with:
          ref: ${{ env.COMMIT }}
          sparse-checkout: SHA256SUMS
          sparse-checkout-cone-mode: false
          filter: blob:limit=1g
          persist-credentials: false

      - name: List the SHA256SUMS of the branch and of Pages
        env:
          PAGES_SUMS: ${{ needs.publish.outputs.pages-sums }}
        run: |
          sha256sum SHA256SUMS > "$RUNNER_TEMP/subjects"
          echo "$PAGES_SUMS  pages/SHA256SUMS" >> "$RUNNER_TEMP/subjects"
      - uses: actions/attest@v4
        if: env.ATTEST == 'true'
        with:
          subject-checksums: ${{ runner.temp }}/subjects

      - uses: oras-project/setup-oras@v2
      - uses: docker/login-action@v4
        with:
          registry: ${{ env.REGISTRY }}
          username: ${{ github.actor }}
          password: ${{ github.token }}

      # Neighbouring releases are nearly the same, which zstd's long window finds and gzip's does not.
      # Every date is the commit's, so a quiet day pushes the digest that is already there.
      - name: Push the tree as an OCI artifact
        id: artifact
        run: |
          name=$REGISTRY/${GITHUB_REPOSITORY,,}/schemas
          git -c tar.umask=022 archive --prefix out/ "$COMMIT" | zstd --quiet --long=27 -9 -o schemas.tar.zst
          digest=$(oras push "$name:latest,$COMMIT" schemas.tar.zst:application/vnd.oci.image.layer.v1.tar+zstd \
            --artifact-type application/vnd.kubeschema.tree.v1 \
            --annotation "org.opencontainers.image.created=$(git log -1 --format=%cI)" \
            --annotation "org.opencontainers.image.revision=$COMMIT" \
            --annotation "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --format go-template --template '{{.digest}}')
          echo "name=$name" >> "$GITHUB_OUTPUT"
          echo "digest=$digest" >> "$GITHUB_OUTPUT"
      - uses: actions/attest@v4
        if: env.ATTEST == 'true'
        with:
          subject-name: ${{ steps.artifact.outputs.name }}
          subject-digest: ${{ steps.artifact.outputs.digest }}
          push-to-registry: true
          create-storage-record: false

  report:
    needs: publish
    if: needs.publish.outputs.outcome == 'failure'
    runs-on: ubuntu-latest
    steps:
      - run: |
          echo "::error::A source failed and keeps its last good output. The log of the step Publish says why."
          exit 1
