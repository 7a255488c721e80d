#!/usr/bin/env bash
# Writes page.html for the filter in $1, with markup in the names of its file and its function.
set -euo pipefail
sed 's|func @[a-z_]*|func @"<img src=x>\&amp;\\22\\FF</title>"|' "$1" >'<script>.mlir'
sluice check '<script>.mlir' 1063 64 1000 --report page.html
