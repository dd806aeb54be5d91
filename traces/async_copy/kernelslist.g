MemcpyHtoD,0x00001e0000200000,3538944
kernel-1.traceg.zst
