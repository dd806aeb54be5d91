-- What the comparison must be read with.
{pair_launches};
{diff_caveats};
