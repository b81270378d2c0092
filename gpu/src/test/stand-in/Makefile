# Builds the stand-in's libcuda.so.1 and libcublas.so.12 into OUT. It needs g++ 11 or later, and x86-64 with AVX2.
OUT = ../../../target/stand-in
KERNELS = ../../main/cuda
CXX = g++
CXXFLAGS = -std=c++17 -O1 -fPIC -mfma -mf16c -ffp-contract=off -Wall -Wextra -Wno-unknown-pragmas -Werror -I. -I$(KERNELS)
# Every symbol is bound at the start, since a kernel's small stack has no room for the loader.
LDFLAGS = -shared -Wl,-z,now,-z,defs,-z,noexecstack,-Bsymbolic,-soname,$(@F)
HEADERS = $(wildcard *.h) Makefile

all: $(OUT)/libcublas.so.12

$(OUT)/libcuda.so.1: $(patsubst %,$(OUT)/%.o,control driver graphs grid memory module streams)
	$(CXX) $(LDFLAGS) -o $@ $^

$(OUT)/libcublas.so.12: $(OUT)/cublas.o $(OUT)/libcuda.so.1
	$(CXX) $(LDFLAGS) -o $@ $^

$(OUT)/module.o: $(wildcard $(KERNELS)/*)
$(OUT)/module.o: CXXFLAGS += -fsanitize=kernel-address --param=asan-instrumentation-with-call-threshold=0

$(OUT)/%.o: %.cpp $(HEADERS)
	@mkdir -p $(OUT)
	$(CXX) $(CXXFLAGS) -c -o $@ $<
