declare function download(address: string): Promise<string>;

export async function size(address: string): Promise<number> { return (await download(address)).length; }
