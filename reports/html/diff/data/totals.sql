-- As in the report.
{diff/totals}
