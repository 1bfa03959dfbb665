# Publishes the book at this repository's own address.
# Once, under Settings > Pages, set the source to "GitHub Actions".
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - id: pages
        uses: actions/configure-pages@v6
      - run: python -m pip install --quiet --upgrade --target .uv uv
      - name: Download the survey that chapter 6 needs
        run: .uv/bin/uv run --locked python -c "import rosim; rosim.datasets.path('earnings')"
      - run: .uv/bin/uv run --locked --group book sphinx-build -W -c docs . _build/book
        env:
          ROSIM_BOOK_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/book

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
