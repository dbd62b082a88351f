# Copy to .github/workflows/brain.yml. It builds the team's memory after each push, and fails if the build does.
name: Project Brain

on:
  push:
    branches: [main]

permissions: {}

jobs:
  build:
    # The runner must reach Temporal and Neo4j, and have `brain` installed with Temporal's packages.
    # It needs no checkout: the worker fetches the repository.
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    steps:
      - name: Build the memory
        run: brain build --project "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --ref "$GITHUB_REF_NAME"
        env:
          BRAIN_TEMPORAL_ADDRESS: ${{ vars.BRAIN_TEMPORAL_ADDRESS }}
          BRAIN_NEO4J_URL: ${{ vars.BRAIN_NEO4J_URL }}
          BRAIN_NEO4J_PASSWORD: ${{ secrets.BRAIN_NEO4J_PASSWORD }}
          BRAIN_MEILISEARCH_URL: ${{ vars.BRAIN_MEILISEARCH_URL }}
