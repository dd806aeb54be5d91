-- As in the report.
{diff/component}
