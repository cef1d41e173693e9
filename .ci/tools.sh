# Installs the tools of .ci/run where they are missing, and puts them on PATH.

fail() {
	echo "$*" >&2
	exit 1
}

# Debian's release fixes the versions of these.
missing=()
for tool in gcc:gcc llvm-mca-19:llvm-19 node:nodejs parallel:parallel python3:python3 qemu-aarch64:qemu-user zip:zip; do
	command -v "${tool%:*}" >/dev/null || missing+=("${tool#*:}")
done
if ((${#missing[@]})); then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
fi

# conda_prefix prints the folder of an environment with these packages.
conda_prefix() {
	local prefix
	prefix=${XDG_CACHE_HOME:-$HOME/.cache}/krige-ci/$(echo "$*" | cksum | cut -d' ' -f1)
	if [[ ! -f $prefix/complete ]]; then
		micromamba create -y -q -p "$prefix" -c conda-forge "$@" >&2 && touch "$prefix/complete"
	fi
	echo "$prefix"
}

linters=$(conda_prefix golangci-lint=2.12.2 ruff=0.16.9 mypy=2.3.0)
mkdir -p "$linters/only" # so that the environment's own Go and Python stay off PATH
ln -sf "$linters"/bin/{golangci-lint,ruff,mypy} "$linters/only"
PATH=$linters/only:$PATH
oldest_go=$(conda_prefix go-nocgo=1.24.13)/bin/go

# gdal runs one of GDAL's programs, which it installs on first use.
gdal() {
	local prefix
	prefix=$(conda_prefix libgdal-core=3.13.3)
	GDAL_DATA=$prefix/share/gdal PROJ_DATA=$prefix/share/proj "$prefix/bin/$1" "${@:2}"
}
