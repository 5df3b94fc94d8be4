"""The kernels in Cython. An install without a C compiler has none of these modules."""
