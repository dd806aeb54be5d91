-- As in the report of that name.
{caveats}
