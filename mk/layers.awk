# Fails if a file of src/ includes a header from a folder that comes after its own in `order`, or if the simulated
# machines include each other.
BEGIN { for (i = split(order, folders, " "); i > 0; i--) rank[folders[i]] = i }

function complain(text) { print FILENAME ":" FNR ": " text; failed = 1 }
function is_machine(folder) { return folder ~ /^(nvidia|vortex|pulp)$/ }

FNR == 1 {
    split(FILENAME, own, "/")
    if (!(own[2] in rank)) complain("src/" own[2] " is not among the LAYERS of mk/lint.mk")
}
/^#include "[a-z]+\// {
    split($2, other, /["\/]/)
    if (rank[other[2]] > rank[own[2]]) complain(own[2] " may not include " other[2])
    if (own[2] == "timing" && other[2] == "timing" && is_machine(own[3]) && is_machine(other[3]) && own[3] != other[3])
        complain(own[3] " may not include " other[3])
}
END { exit failed }
