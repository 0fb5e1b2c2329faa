// Compiles the HLSL on standard input with the calls and flags of wgpu's DirectX 12 back end.
// Prints the seconds of CPU that it took, or fails with the compiler's message.
// Usage: compile Fxc|FxcDebug|Dxc

#include <d3dcompiler.h>
#include <fcntl.h>
#include <io.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// MinGW has no dxcapi.h. These are the first methods of IDxcCompiler3 and IDxcOperationResult.
typedef struct {
    const void *text;
    size_t size;
    UINT encoding;
} DxcBuffer;
typedef struct {
    void *unknown[3];
    HRESULT (*compile)(void *, const DxcBuffer *, LPCWSTR *, UINT, void *, REFIID, void *);
} *DxcCompiler;
typedef struct {
    void *unknown[3];
    HRESULT (*status)(void *, HRESULT *);
    HRESULT (*code)(void *, ID3DBlob **);
    HRESULT (*errors)(void *, ID3DBlob **);
} *DxcResult;

static void require(bool holds, const char *complaint) {
    if (!holds) {
        fputs(complaint, stderr);
        exit(1);
    }
}

static const char *text_of(ID3DBlob *blob) {
    bool empty = !blob || !blob->lpVtbl->GetBufferSize(blob);
    return empty ? "" : blob->lpVtbl->GetBufferPointer(blob);
}

static GUID guid(LPCWSTR text) {
    GUID parsed;
    IIDFromString(text, &parsed);
    return parsed;
}

static void fxc(const char *hlsl, size_t size, UINT flags) {
    flags |= D3DCOMPILE_ENABLE_STRICTNESS;
    ID3DBlob *code = NULL, *errors = NULL;
    HRESULT status =
        D3DCompile(hlsl, size, "hlsl", NULL, NULL, "main", "cs_5_1", flags, 0, &code, &errors);
    require(SUCCEEDED(status), text_of(errors));
}

static void dxc(const char *hlsl, size_t size) {
    HRESULT (*create)(REFCLSID, REFIID, void *) =
        (void *)GetProcAddress(LoadLibraryA("dxcompiler.dll"), "DxcCreateInstance");
    require(create, "dxcompiler.dll did not load");
    GUID class = guid(L"{73e22d93-e6ce-47f3-b5bf-f0664f39c1b0}");
    GUID compiler_id = guid(L"{228b4687-5a6a-4730-900c-9702b2203f54}");
    GUID result_id = guid(L"{cedb484a-d4e9-445a-b991-ca21ca157dc2}");
    DxcCompiler *compiler;
    require(SUCCEEDED(create(&class, &compiler_id, &compiler)), "DXC did not start");

    LPCWSTR flags[] = {L"-E", L"main", L"-T", L"cs_6_0", L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    DxcBuffer source = {hlsl, size, CP_UTF8};
    DxcResult *result;
    HRESULT status =
        (*compiler)->compile(compiler, &source, flags, ARRAYSIZE(flags), NULL, &result_id, &result);
    require(SUCCEEDED(status), "DXC gave no result");
    ID3DBlob *errors = NULL;
    (*result)->status(result, &status);
    (*result)->errors(result, &errors);
    // wgpu takes any message for a failure.
    require(SUCCEEDED(status) && !*text_of(errors), text_of(errors));
}

int main(int count, char **arguments) {
    static char hlsl[16 << 20];
    _setmode(_fileno(stdin), _O_BINARY);
    size_t size = fread(hlsl, 1, sizeof hlsl, stdin);
    require(feof(stdin), "the HLSL could not be read to its end");

    const char *compiler = count == 2 ? arguments[1] : "";
    if (!strcmp(compiler, "Fxc")) {
        fxc(hlsl, size, 0);
    } else if (!strcmp(compiler, "FxcDebug")) {
        fxc(hlsl, size, D3DCOMPILE_DEBUG | D3DCOMPILE_SKIP_OPTIMIZATION);
    } else {
        require(!strcmp(compiler, "Dxc"), "usage: compile Fxc|FxcDebug|Dxc");
        dxc(hlsl, size);
    }

    FILETIME start, end, kernel, user;
    GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
    printf("%.2f", ((double)kernel.dwLowDateTime + user.dwLowDateTime) / 1e7);
}
