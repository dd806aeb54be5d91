-- What the relief `change` relieves, in the words of {limits}: 'fp32-pipe' is 'FP32 throughput'.
iif(change GLOB 'l[12]-*' OR change GLOB 'fp*' OR change GLOB 'dram-*' OR change GLOB 'sfu-*',
    upper(substr(change, 1, instr(change, '-') - 1)),
    CASE substr(change, 1, instr(change, '-') - 1)
        WHEN '' THEN upper(rtrim(change, 's')) || 's' WHEN 'int' THEN 'integer' WHEN 'icache' THEN 'instruction-cache'
        WHEN 'shared' THEN CASE machine WHEN 'pulp' THEN 'TCDM' WHEN 'vortex' THEN 'local-memory' ELSE 'shared-memory' END
        ELSE substr(change, 1, instr(change, '-') - 1) END)
|| iif(instr(change, '-'), ' ' || replace(substr(change, instr(change, '-') + 1), 'pipe', 'throughput'), '')
