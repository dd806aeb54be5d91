MemcpyHtoD,0x00001e0000200000,131072
kernel-1.traceg.zst
