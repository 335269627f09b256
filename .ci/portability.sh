# shellcheck shell=bash
# Sourced by .ci/run: the steps that build with other compilers and libraries, and for other systems. Each takes some
# minutes, and all but `arm` need micromamba.
# shellcheck disable=SC2154 # scripts/setup.sh sets root and build

# Creates a conda environment in the folder given first, unless there is one. The other arguments go to micromamba.
from_conda_forge() {
  [[ -d $1/conda-meta ]] || micromamba create --yes --quiet --channel conda-forge --prefix "$@"
}

# Builds the configured folder given first, and runs its tests. The other arguments go to ctest.
build_and_test() {
  cmake --build "$1" --parallel "$(nproc)" | tail -n 40
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

# Builds and tests with conda-forge's current g++, CMake and libraries, including fmt 12 and cpp-httplib.
step_current() {
  local prefix=$root/build-ci-current/prefix
  from_conda_forge "$prefix" gxx_linux-64 cmake ninja pkg-config zstd xxhash cli11 'fmt>=12' nlohmann_json pugixml \
    libedit cpp-httplib gtest benchmark
  micromamba run --prefix "$prefix" cmake -S . -B build-ci-current -G Ninja -DANTIBASE_WERROR=ON \
    -DANTIBASE_BENCHMARKS=ON -DCMAKE_PREFIX_PATH="$prefix" --log-level=WARNING
  PATH=$prefix/bin:$PATH build_and_test build-ci-current
}

# Builds and tests with clang, libc++ and fmt 11, and compiles each source file separately. Debian's C++ libraries are
# built for libstdc++, so those whose interfaces use standard types are compiled from their headers or sources. The
# shared libc++ comes from conda-forge, because Debian's is older than its headers.
step_libcxx() {
  local prefix=$root/build-ci-libcxx/prefix
  install_packages libc++-22-dev libc++abi-22-dev googletest
  from_conda_forge "$prefix" --no-deps fmt=11 cpp-httplib libcxx=22 libcxxabi=22
  CC=clang-22 CXX=clang++-22 CXXFLAGS=-stdlib=libc++ LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib" \
    configure build-ci-libcxx -DCMAKE_PREFIX_PATH="$prefix" \
    -DANTIBASE_FMT=fmt::fmt-header-only -DANTIBASE_HTTPLIB_HEADER="$prefix/include/httplib.h" \
    -DANTIBASE_GOOGLETEST_SOURCE=/usr/src/googletest -DANTIBASE_JOIN_SOURCES=OFF
  build_and_test build-ci-libcxx
}

# Builds the probe library and the engine with MinGW, and tests them under Wine.
step_windows() {
  local out=$root/build-ci-windows
  install_packages g++-mingw-w64-x86-64-posix wine wine64 googletest libc++-22-dev
  CONDA_OVERRIDE_WIN=10 from_conda_forge "$out/prefix" --platform win-64 --no-deps zstd fmt
  cp /usr/include/xxhash.h "$out/prefix/Library/include"

  # MSVC cannot run here, so clang imitates it: no GNU extensions, and iterators that are not plain pointers.
  git ls-files 'core/*.cpp' 'probe/*.cpp' | xargs -P "$(nproc)" -n 8 clang++-22 -std=c++20 -stdlib=libc++ -fsyntax-only \
    -pedantic-errors -U__SIZEOF_INT128__ -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_{ARRAY,STRING_VIEW} \
    -DANTIBASE_VERSION='"0"' -I . -I probe/include
  local runtime
  runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")
  git ls-files 'system/windows/*.cpp' | xargs -P "$(nproc)" -I {} clang-tidy-22 --quiet {} -- -std=c++20 -I . \
    --target=x86_64-w64-mingw32 -isystem "$runtime/include/c++" -isystem "$runtime/include/c++/x86_64-w64-mingw32"

  configure "$out" --toolchain cmake/toolchains/mingw.cmake -DCMAKE_FIND_ROOT_PATH="$out/prefix/Library" \
    -DANTIBASE_FMT=fmt::fmt-header-only -DANTIBASE_GOOGLETEST_SOURCE=/usr/src/googletest
  cmake --build "$out" --parallel "$(nproc)" | tail -n 40
  x86_64-w64-mingw32-gcc-posix -std=c99 -Wall -Wextra -pedantic -Werror -I probe/include examples/c/best_move.c \
    "$out/probe/libantibase.dll.a" -o "$out/probe/best_move.exe"
  build_targets antibase
  "$build/antibase" generate KvR --dir "$out/tables"
  (
    export WINEPREFIX=$out/wine WINEDEBUG=-all WINEPATH="$out/prefix/Library/bin" LC_ALL=C.UTF-8
    wineboot --init
    wine "$out/probe/best_move.exe" "C:\\none;$out/tables" '8/8/8/3K4/8/8/8/5r2 b' | grep 'best move f1f3, dtz 32'
    # Wine is slow to start a program, so each test program is started once and runs all of its tests.
    wine "$out/tests/antibase_tests.exe" --gtest_brief=1
    wine "$out/tests/antibase_thread_tests.exe" --gtest_brief=1
  )
}

# Builds the whole program for 64-bit Arm, and tests it under qemu.
step_arm() {
  local out=$root/build-ci-arm
  if ! dpkg --print-foreign-architectures | grep -qx arm64; then as_root dpkg --add-architecture arm64; fi
  install_packages g++-aarch64-linux-gnu qemu-user googletest \
    {libzstd-dev,libfmt-dev,libpugixml-dev,libedit-dev,libcpp-httplib-dev,libssl-dev,libbrotli-dev}:arm64
  configure "$out" --toolchain cmake/toolchains/arm64.cmake -DANTIBASE_GOOGLETEST_SOURCE=/usr/src/googletest
  # These start no other program, and are quick enough under emulation.
  build_and_test "$out" -R '^(Analysis\.A|AtomicFile|Bits|Fen|Files|Library|Notation|Rules|Saves|Text|Search.TheBench)'
  build_targets antibase
  rm -rf "$out/tables"
  local tables
  for tables in '--men 3' 'KBNvK NNvRR' 'KRvKP --rules mit2007 --board **4**/**4**/**1U2**/**4**/**2D1**/**4**/**4**/**4**' \
    'BvP --board 8/8/8/2*5/4S3/8/8/8'; do
    read -ra tables <<<"$tables"
    qemu-aarch64 "$out/antibase" generate "${tables[@]}" --dir "$out/tables/arm"
    "$build/antibase" generate "${tables[@]}" --dir "$out/tables/native"
  done
  diff -r "$out/tables/arm" "$out/tables/native"
  echo 'Arm writes the same bytes.'
}
