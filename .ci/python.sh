# shellcheck shell=bash
# Sourced by .ci/run: the Python package's tools, and its steps.
# shellcheck disable=SC2154 # scripts/setup.sh sets root and build

python_prefix=$root/build-ci-python
python=$python_prefix/bin/python

# Debian 12 has neither nanobind nor scikit-build-core.
install_python_tools() {
  local tools=(nanobind scikit-build-core chess numpy pytest mypy flake8)
  if "$python" -c 'import flake8' 2>/dev/null; then return; fi
  rm -rf "$python_prefix"
  if command -v micromamba >/dev/null; then
    from_conda_forge "$python_prefix" python=3.11 pip "${tools[@]}"
  else
    install_packages python3-dev python3-venv
    /usr/bin/python3 -m venv "$python_prefix"
    "$python" -m pip install --quiet "${tools[@]}"
  fi
}

step_python() {
  git ls-files -z '*.py' scripts/publish-checksums | xargs -0 "$python" -m flake8 --max-line-length 120
  MYPYPATH=python "$python" -m mypy --strict --scripts-are-modules --cache-dir "$build/mypy" \
    python/antibase bench/*.py generator/workflow/*.py scripts/publish-checksums
  tests/replay_test.py
  build_targets antibase antibase_native
  PYTHONPATH=$build/python "$python" -m pytest --quiet -p no:cacheprovider tests/python
  tests/export_test "$build" "$python"
}

# This step compiles the package twice more, so it is not in the default run.
step_wheel() { tests/wheel_test "$python"; }
